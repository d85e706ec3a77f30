"""Score the subjects in `doc._.clauses` against subjects.jsonl. docs/clauses.md has the method."""

import argparse
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc

LABELS = Path(__file__).with_name("subjects.jsonl")
OUTCOMES = ("right", "wrong", "missing")

Record = dict[str, Any]


def read(path: Path) -> dict[str, Record]:
    lines = path.read_text(encoding="utf-8-sig").split("\n")
    return {record["id"]: record for record in map(json.loads, filter(str.strip, lines))}


def is_subject(end: int, subjects: list[list[int]], document: Record) -> bool:
    """Whether a phrase ends in a labelled word, or where another mention of its entity does."""

    def is_labelled(end: int) -> bool:
        return any(first < end <= last for first, last in subjects)

    chains = ([last for _, last in entity["mentions"]] for entity in document["entities"])
    return is_labelled(end) or any(end in ends and any(map(is_labelled, ends)) for ends in chains)


def outcomes(doc: Doc, labels: list[Record], document: Record) -> Iterator[str]:
    """A predicate that is in no clause is missing, even where no subject would be right."""
    clauses = doc._.clauses
    for label in labels:
        (start, end), subjects = label["predicate"], label["subjects"]
        found = [
            c for c in clauses if c.predicate.start_char < end and start < c.predicate.end_char
        ]
        if not found:
            yield "missing"
        elif (subject := found[0].subject) is None:
            yield "right" if None in subjects else "missing"
        elif subject.span and is_subject(
            subject.span.end_char, [*filter(None, subjects)], document
        ):
            yield "right"
        else:
            yield "wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path, help="dev.jsonl, with its texts restored")
    parser.add_argument("--pipeline", default="spacy_koref", help="a name or a folder")
    args = parser.parse_args()
    documents, labelled = read(args.documents), read(LABELS)
    if lacking := [name for name in labelled if "text" not in documents.get(name, {})]:
        sys.exit(
            f"error: {args.documents} lacks the text of {lacking[0]}. "
            "Run python -m spacy_koref.corpora.restore"
        )
    nlp = spacy.load(args.pipeline, exclude=["amr"])
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for name, record in labelled.items():
        document = documents[name]
        counts[document["genre"]].update(
            outcomes(nlp(document["text"]), record["clauses"], document)
        )
    print("genre", "clauses", *OUTCOMES, sep="\t")
    for genre, count in [*counts.items(), ("all", sum(counts.values(), Counter()))]:
        total = sum(count.values())
        print(genre, total, *(f"{count[each] / total:.1%}" for each in OUTCOMES), sep="\t")


if __name__ == "__main__":
    main()
