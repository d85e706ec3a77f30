"""Convert the downloaded treebanks, into a folder for each."""

import argparse
from pathlib import Path

import spacy_koref
from spacy_koref.corpora.convert import convert

TREEBANKS = [("klue-dp", "klue-dp", "*.tsv"), ("ud-korean-gsd", "conllu", "*.conllu")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("downloads", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    nlp = spacy_koref.blank()
    for name, format, pattern in TREEBANKS:
        (args.output / name).mkdir(parents=True, exist_ok=True)
        for source in sorted((args.downloads / name).glob(pattern)):
            target = args.output / name / f"{source.stem}.spacy"
            print(f"{target}\n{convert(format, source, target, nlp)}\n")


if __name__ == "__main__":
    main()
