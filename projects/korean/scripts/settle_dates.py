"""Copy KLUE-NER with one convention for dates: 지난 is always part of 지난 3일.

Its training set includes the word about half the time, and its dev set four times in five.
"""

import argparse
from pathlib import Path

from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab


def widen_dates(doc: Doc) -> int:
    entities, count = list(doc.ents), 0
    for number, entity in enumerate(entities):
        before = doc[entity.start - 1]
        if (
            entity.label_ == "DT"
            and entity.start
            and (before.text, before.ent_iob_) == ("지난", "O")
        ):
            entities[number] = Span(doc, before.i, entity.end, "DT")
            count += 1
    doc.set_ents(entities, default="unmodified")
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    docs = list(DocBin().from_disk(args.source).get_docs(Vocab()))
    count = sum(map(widen_dates, docs))
    args.output.parent.mkdir(parents=True, exist_ok=True)
    DocBin(store_user_data=True, docs=docs).to_disk(args.output)
    print(f"Wrote {args.output}: {count} dates widened")


if __name__ == "__main__":
    main()
