"""Copy a treebank's training file, and put a teacher's trees for KLUE-NER's sentences beside it."""

import argparse
import shutil
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin

from spacy_koref.corpora import read_klue_ner
from spacy_koref.parser.layout import find_words
from spacy_koref.words import sentence_starts


def word_tree(parsed: Doc) -> Doc:
    """The parse as a treebank has it: one token a word."""
    extents = find_words(parsed, "word", sentence_starts(parsed))
    assert extents is not None
    words = [parsed[start:end] for start, end in zip(extents.starts, extents.ends)]
    word_of = {token.i: number for number, word in enumerate(words) for token in word}
    return Doc(
        parsed.vocab,
        words=[word.text for word in words],
        spaces=[bool(word[-1].whitespace_) for word in words],
        heads=[word_of[word.root.head.i] for word in words],
        deps=[word.root.dep_ for word in words],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", type=Path)
    parser.add_argument("sentences", type=Path, help="a KLUE-NER file")
    parser.add_argument("treebank", type=Path, help="holds train.spacy and the other splits")
    parser.add_argument("output", type=Path, help="the folder to write")
    parser.add_argument("--gpu-id", type=int, default=-1)
    args = parser.parse_args()
    if args.gpu_id >= 0:
        spacy.require_gpu(args.gpu_id)
    nlp = spacy.load(args.teacher)
    in_treebank = {
        doc.text.strip()
        for path in args.treebank.glob("*.spacy")
        for doc in DocBin().from_disk(path).get_docs(nlp.vocab)
    }
    texts = {" ".join(doc.text.split()) for doc in read_klue_ner(args.sentences, nlp.vocab)}
    parsed = nlp.pipe(sorted(texts - in_treebank - {""}), batch_size=256)
    silver = DocBin(docs=map(word_tree, parsed))
    args.output.mkdir(parents=True, exist_ok=True)
    silver.to_disk(args.output / "silver.spacy")
    shutil.copy(args.treebank / "train.spacy", args.output / "gold.spacy")
    print(f"Wrote {args.output}: {len(silver)} sentences have a model-labelled tree")


if __name__ == "__main__":
    main()
