"""Show documents for labelling, and turn labels into character offsets. See SCHEME.md."""

import argparse
import hashlib
import json
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

BREAK = re.compile(r"(?!\d\.)..\s")  # not inside a date such as 2019. 4. 15.
OPENING_QUOTE = re.compile("[\"“”'‘’「『＂]")

Record = dict[str, Any]


@cache
def kiwi() -> Any:
    from kiwipiepy import Kiwi

    return Kiwi(num_workers=1)


def sentences_of(text: str) -> list[list[int]]:
    """Sentences of whole eojeols. A line break always ends one."""
    starts = set()
    for line in re.finditer(r"\S[^\n]*", text):
        starts.add(line.start())
        found = (line.start() + sentence.start for sentence in kiwi().split_into_sents(line[0]))
        starts.update(start for start in found if BREAK.fullmatch(text, max(start - 3, 0), start))
    edges = [*sorted(starts), len(text)]
    return [[start, len(text[:end].rstrip())] for start, end in zip(edges, edges[1:])]


def blocks(path: Path) -> Iterator[tuple[list[str], list[str]]]:
    """Yield the words of each `#` line, and the lines under it."""
    for block in re.split(r"(?m)^# ", path.read_text(encoding="utf-8-sig"))[1:]:
        heading, *lines = block.split("\n")
        yield heading.split() or [""], [line.strip() for line in lines if line.strip()]


def written(path: Path) -> Iterator[Record]:
    for heading, lines in blocks(path):
        if len(heading) != 2:
            sys.exit(f"error: expected `# id genre`, found `# {' '.join(heading)}`")
        text, turns = "", []
        for line in lines:
            if turn := re.fullmatch(r"([^\s>]{1,12})> +(.+)", line):
                line = turn[2]
                turns.append([len(text), len(text) + len(line), turn[1]])
            text += line + "\n"
        document = {"id": heading[0], "genre": heading[1], "text": text.rstrip()}
        yield document | {"sentences": sentences_of(text), "turns": turns}


def eojeols(document: Record) -> list[tuple[int, int]]:
    return [word.span() for word in re.finditer(r"\S+", document["text"])]


def show(document: Record) -> None:
    text, words = document["text"], list(enumerate(eojeols(document), 1))
    print("#", document["id"])
    for first, last in document["sentences"]:
        speaker = [f"{name}>" for start, end, name in document["turns"] if start <= first < end]
        print(*speaker, *(f"{n}·{text[a:b]}" for n, (a, b) in words if first <= a < last))


def add_item(entity: Record, item: str, document: Record) -> None:
    text, words = document["text"], eojeols(document)
    if item.startswith("@"):
        if item[1:] not in ({turn[2] for turn in document["turns"]} or {"writer"}):
            raise ValueError("there is no such speaker")
        entity["speaker"] = item[1:]
        return
    if not (parts := re.fullmatch(r"(\d+) (.+)", item)) or not 0 < int(parts[1]) <= len(words):
        raise ValueError("an item is an eojeol's number and a text, 0 or q")
    start, end = words[int(parts[1]) - 1]
    if parts[2] == "0":
        entity["dropped"].append([start, end])
    elif parts[2] == "q":
        if not (mark := OPENING_QUOTE.search(text, start, end)):
            raise ValueError(f"no quotation opens in {text[start:end]}")
        entity["quotes"].append(mark.start())
    else:
        found = re.compile(r"\s+".join(map(re.escape, parts[2].split()))).search(text, start)
        if not found or found.start() >= end:
            raise ValueError(f"it does not start in {text[start:end]}")
        entity["mentions"].append(list(found.span()))


def entities_of(document: Record, lines: list[str], faults: list[str]) -> list[Record]:
    entities, taken = [], set()
    for line in lines:
        if not (parts := re.fullmatch(r"([PGOLT])(?:=(.+?))?: (.+)", line)):
            faults.append(f"{document['id']}: not an entity: {line}")
            continue
        entity: Record = {"type": parts[1], "name": parts[2], "speaker": None}
        entity |= {"mentions": [], "dropped": [], "quotes": []}
        for item in parts[3].split(" | "):
            try:
                add_item(entity, item.strip(), document)
            except ValueError as error:
                faults.append(f"{document['id']}: {item}: {error}")
        entity["mentions"].sort()
        for start, end in set(map(tuple, entity["mentions"])) & taken:
            faults.append(f"{document['id']}: {document['text'][start:end]} is in two entities")
        taken.update(map(tuple, entity["mentions"]))
        entities.append(entity)
    return entities


def as_stored(document: Record) -> Record:
    """A publisher's text gives way to its checksum."""
    if "source" not in document:
        return document
    source = document["source"] | {"sha256": hashlib.sha256(document["text"].encode()).hexdigest()}
    return {key: value for key, value in document.items() if key != "text"} | {"source": source}


def read(path: Path) -> list[Record]:
    lines = path.read_text(encoding="utf-8-sig").split("\n")
    documents = [json.loads(line) for line in lines if line.strip()]
    if not all("text" in document for document in documents):
        sys.exit(f"error: {path} lacks texts. Run python -m spacy_koref.corpora.restore")
    return documents


def write(documents: Iterable[Record], path: Path) -> None:
    lines = [json.dumps(d, ensure_ascii=False, separators=(",", ":")) + "\n" for d in documents]
    path.write_text("".join(lines), encoding="utf8", newline="\n")


def compile_labels(documents: list[Record], labels: Path) -> list[Record]:
    by_id, labelled, faults = {document["id"]: document for document in documents}, {}, []
    for (name, *_), lines in blocks(labels):
        if name in by_id and name not in labelled:
            labelled[name] = by_id[name] | {"entities": entities_of(by_id[name], lines, faults)}
        else:
            faults.append(f"{name}: {'labelled twice' if name in by_id else 'no such document'}")
    if faults:
        sys.exit("\n".join(faults))
    print(f"{len(labelled)} of {len(documents)} documents labelled")
    return list(map(as_stored, labelled.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True, dest="command")
    for name, paths, summary in [
        ("written", "text output", "make documents from `# id genre` blocks of text"),
        ("show", "documents", "print a sentence to a line, with numbered eojeols"),
        ("compile", "documents labels output", "list every faulty item, or write the records"),
    ]:
        command = commands.add_parser(name, help=summary)
        for path in paths.split():
            command.add_argument(path, type=Path)
    args = parser.parse_args()
    if args.command == "written":
        write(written(args.text), args.output)
    elif args.command == "show":
        for document in read(args.documents):
            show(document)
    else:
        write(compile_labels(read(args.documents), args.labels), args.output)


if __name__ == "__main__":
    main()
