"""Put the publishers' texts back into the corpus of modern Korean, and write a file for each split.

Each text is cut from its pinned source file and checked. With KOREF_CORPORA set, the texts are
taken by id from that folder's modern/*.jsonl, with no network; if modern/ has a folder of labels
for each split, as the samples do, those labels are used too.
"""

import argparse
import hashlib
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from .errors import FilePath
from .fetch import LOCAL_FOLDER, FetchError, download, local_folder
from .files import Line, read_records, replacing, write_text

SERVER = "https://raw.githubusercontent.com"
# Each text that was downloaded, under its checksum, so that a run which fails loses nothing.
KEPT = ".texts"
DOWNLOADS_AT_ONCE = 4


class _Source(NamedTuple):
    """Characters of a file that is read as UTF-8, with its line ends kept."""

    id: str
    file: str
    start: int
    end: int
    sha256: str


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def restore(labels: FilePath, destination: FilePath, *, server: str = SERVER) -> dict[str, int]:
    """Write `destination/SPLIT.jsonl` from `labels/SPLIT/*.jsonl`, and count the documents."""
    labels, destination, local = Path(labels), Path(destination), local_folder()
    if destination.resolve().is_relative_to(labels.resolve()):
        raise FetchError(f"{destination} is inside {labels}, which must hold no publisher's text")
    if local and any(local.glob("modern/*/*.jsonl")):
        labels = local / "modern"
    splits: dict[str, list[tuple[dict[str, Any], _Source | None]]] = defaultdict(list)
    for path in sorted(labels.glob("*/*.jsonl")):
        for line, document in read_records(path, composed=False):
            source = None if "text" in document else _source(line, document)
            splits[path.parent.name].append((document, source))
    if not splits:
        raise FetchError(f"there is no SPLIT/*.jsonl in {labels}")
    sources = [source for pairs in splits.values() for _, source in pairs if source]
    texts = _copy(sources, local / "modern") if local else _fetch(sources, destination, server)
    for split, pairs in splits.items():
        whole = (each | {"text": texts[source]} if source else each for each, source in pairs)
        lines = (json.dumps(document, ensure_ascii=False) + "\n" for document in whole)
        write_text(lines, destination / f"{split}.jsonl")
    return {split: len(pairs) for split, pairs in splits.items()}


def _source(line: Line, document: dict[str, Any]) -> _Source:
    try:
        name, source = str(document["id"]), document["source"]
        file = quote("/".join(source[key] for key in ("repository", "commit", "path")))
        start, end, sha256 = source["start"], source["end"], str(source["sha256"])
    except (KeyError, TypeError) as error:
        raise line.error(f"a document has neither a text nor a whole source: {error}") from error
    if not re.fullmatch("[0-9a-f]{64}", sha256):
        raise line.error(f"{sha256!r} is not a SHA-256 checksum")
    return _Source(name, file, line.integer(start, "start"), line.integer(end, "end"), sha256)


def _checked(text: str, source: _Source, origin: object) -> str:
    if (found := checksum(text)) != source.sha256:
        raise FetchError(f"{source.id} from {origin} has checksum {found}, not {source.sha256}")
    return text


def _copy(sources: list[_Source], folder: Path) -> dict[_Source, str]:
    texts = {
        str(document.get("id")): document["text"]
        for path in sorted(folder.glob("*.jsonl"))
        for _, document in read_records(path, composed=False)
        if isinstance(document.get("text"), str)
    }
    if missing := [source.id for source in sources if source.id not in texts]:
        raise FetchError(
            f"{LOCAL_FOLDER} is set, but {folder}/*.jsonl lacks the text of {len(missing):,} "
            f"documents, the first is {missing[0]}"
        )
    return {source: _checked(texts[source.id], source, folder) for source in sources}


def _fetch(sources: list[_Source], destination: Path, server: str) -> dict[_Source, str]:
    def kept(source: _Source) -> str | None:
        path = destination / KEPT / source.sha256
        text = path.read_bytes().decode(errors="replace") if path.exists() else None
        return text if text is not None and checksum(text) == source.sha256 else None

    def cut(url: str, parts: Iterable[_Source]) -> None:
        content = download(url).decode(errors="replace")
        for source in parts:
            texts[source] = text = _checked(content[source.start : source.end], source, url)
            with replacing(destination / KEPT / source.sha256) as partial:
                partial.write_bytes(text.encode())

    texts = {source: text for source in sources if (text := kept(source)) is not None}
    wanted = defaultdict(list)
    for source in sources:
        if source not in texts:
            wanted[f"{server}/{source.file}"].append(source)
    with ThreadPoolExecutor(DOWNLOADS_AT_ONCE) as pool:
        list(pool.map(cut, wanted, wanted.values()))
    return texts


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m spacy_koref.corpora.restore", description=__doc__)
    parser.add_argument("labels", type=Path, help="a folder such as assets/modern")
    parser.add_argument("destination", type=Path, help="gets train.jsonl, dev.jsonl and so on")
    parser.add_argument("--server", default=SERVER, help="serves REPOSITORY/COMMIT/PATH")
    args = parser.parse_args(arguments)
    try:
        counts = restore(args.labels, args.destination, server=args.server.rstrip("/"))
    except (FetchError, ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    print(f"Documents in {args.destination}:", ", ".join(f"{s} {n:,}" for s, n in counts.items()))
    return 0


if __name__ == "__main__":
    sys.exit(main())
