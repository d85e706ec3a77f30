"""Convert the three splits of a CoNLL-2002 or CoNLL-2003 corpus, and report on each."""

import argparse
import sys
from pathlib import Path

import spacy
from spacy.tokens import Doc

from spacy_koref.corpora.convert import convert

SPLITS = ("train", "dev", "test")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in (*SPLITS, "output"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    # Training takes the corpus's tokens, so those are what the gold is checked against.
    nlp = spacy.blank("xx")
    nlp.tokenizer = lambda text: Doc(nlp.vocab, text.split(" "))
    for split in SPLITS:
        output = args.output / f"{split}.spacy"
        try:
            print(f"{output}\n{convert('conll2003', getattr(args, split), output, nlp)}")
        except (ValueError, OSError) as error:
            sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
