"""Convert the downloaded corpora into a folder for each stage and split."""

import argparse
from pathlib import Path
from typing import Any

import spacy_koref
from spacy_koref.corpora.convert import convert

# ECMT marks mostly names, with their particles, and its trees are automatic.
ECMT: dict[str, Any] = {"scope": "names", "trim_particles": True, "drop_syntax": True}
CORPORA = [  # stage, name, format, file suffix, options
    ("syntax", "klue-ner", "klue-ner", ".tsv", {}),
    ("syntax", "klue-dp", "klue-dp", ".tsv", {}),
    ("coref", "ecmt", "conllu", ".conllu", ECMT),
    ("coref", "koconovel", "koconovel", "", {}),
    ("coref", "modern", "modern", ".jsonl", {}),
    ("amr", "korean-amr", "penman", ".txt", {}),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("downloads", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    nlp = spacy_koref.blank()
    for stage, name, format, suffix, options in CORPORA:
        for split in ("train", "dev", "test") if name == "modern" else ("train", "dev"):
            source = args.downloads / name / f"{split}{suffix}"
            target = args.output / stage / split / f"{name}.spacy"
            target.parent.mkdir(parents=True, exist_ok=True)
            print(f"{target}\n{convert(format, source, target, nlp, **options)}\n")


if __name__ == "__main__":
    main()
