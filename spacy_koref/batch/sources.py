"""Which files a job reads. Nothing here imports spaCy, so a mistyped name is refused at once."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

STANDARD_INPUT = "-"
INPUT_FORMATS = ("text", "lines", "jsonl", "csv", "parquet", "kakaotalk")
SUFFIXES = {
    **dict.fromkeys([".txt", ".text", ".md"], "text"),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    **dict.fromkeys([".csv", ".tsv"], "csv"),
    ".parquet": "parquet",
}
DOCUMENT_SUFFIXES = {".hwp", ".hwpx", ".doc", ".docx", ".pdf", ".rtf", ".xls", ".xlsx", ".zip"}


class Source(NamedTuple):
    """`name` is the path as given, for ids and messages. With no format, a file is text.

    Unless the format `is_chosen` by the user, the file's content may overrule it.
    """

    name: str
    path: Path | None
    format: str | None
    is_chosen: bool = False


def find_sources(paths: Iterable[str], format: str | None) -> tuple[list[Source], list[Path]]:
    """The files to read, each once, and those of a folder that are of no type that we read."""
    sources: dict[Path | None, Source] = {}
    skipped = []

    def add(file: Path, found: str | None) -> None:
        # The path stays unresolved: a shell's <(...) resolves to nothing that can be opened.
        source = Source(file.as_posix(), file.absolute(), found, bool(format))
        sources.setdefault(file.resolve(), source)

    for name in paths:
        path = Path(name)
        if name == STANDARD_INPUT:
            sources[None] = Source("<stdin>", None, format, bool(format))
        elif not (name and path.exists()):
            raise ValueError(f"{name}: no such file or folder")
        elif path.is_dir():
            for file in _walk(path):
                if found := format or SUFFIXES.get(suffix_of(file)):
                    add(file, found)
                else:
                    skipped.append(file)
        elif suffix_of(path) in DOCUMENT_SUFFIXES and not format:
            raise ValueError(f"{name}: cannot read {suffix_of(path)}; save it as text or CSV")
        else:
            add(path, format or SUFFIXES.get(suffix_of(path)))
    return list(sources.values()), skipped


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """In order of name. Hidden files, Office's lock files and `_SUCCESS` are not documents."""
    if (real := folder.resolve()) in above:
        return
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")) or path.name in ("__MACOSX", "_SUCCESS"):
            continue
        yield from _walk(path, (*above, real)) if path.is_dir() else [path]


def check_not_an_input(output: Path | None, sources: Iterable[Source]) -> None:
    """Standard output counts too: a job that read its own output might never end."""
    written = _identity(output or 1)
    for source in sources:
        if written and written == _identity(source.path or 0):
            raise ValueError(f"The output is also an input, {source.name}. Write it elsewhere.")


def _identity(file: Path | int) -> tuple[int, int] | None:
    with suppress(OSError):
        if stat.S_ISREG((status := os.stat(file)).st_mode):
            return status.st_dev, status.st_ino
    return None
