"""Files to a stream of documents. What cannot be read is reported, and the rest go on."""

import gzip
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any, NamedTuple, TextIO

from ..corpora.errors import CorpusError
from ..corpora.files import Line, blaming, compose, decode_stream, peek
from . import kakaotalk, rows
from .json_arrays import is_spread_json, spread_json_rows
from .rows import Row, excerpt
from .settings import Reading
from .sources import Source
from .tables import csv_rows

Report = Callable[[CorpusError], None]
Id = str | int | None
Turn = tuple[str, str]
_JSON = re.compile(r'\ufeff*(\{"|\[\s*\{\s*")')
_ROW_READERS = {"lines": rows.line_rows, "jsonl": rows.json_rows, "csv": csv_rows}


class Document(NamedTuple):
    """`content` is a text, or a dialogue's (speaker, text) turns."""

    id: Id
    content: str | tuple[Turn, ...]
    path: str
    line: int | None = None

    @property
    def length(self) -> int:
        if isinstance(self.content, str):
            return len(self.content)
        return sum(len(text) + 1 for _, text in self.content) - 1

    def error(self, cause: str) -> CorpusError:
        named = "" if self.id in (None, self.path) else f" (id {excerpt(self.id)})"
        return CorpusError(self.path, self.line, cause + named)


def read_documents(
    sources: Iterable[Source], reading: Reading, report: Report
) -> Iterator[Document]:
    for source in sources:
        try:
            with blaming(source.name):
                yield from within_limit(_documents(source, reading), reading, report)
        except CorpusError as error:
            report(error)


def within_limit(
    documents: Iterable[Document | CorpusError], reading: Reading, report: Report
) -> Iterator[Document]:
    for document in documents:
        if isinstance(document, CorpusError):
            report(document)
        elif document.length > reading.max_length:
            limit = f"the limit of {reading.max_length:,} characters"
            report(document.error(f"the text is over {limit}; split it, or raise --max-length"))
        else:
            yield document


def _documents(source: Source, reading: Reading) -> Iterator[Document | CorpusError]:
    # A file's name may be decomposed, or in another encoding than the system's.
    name = compose(source.name.encode(errors="backslashreplace").decode())
    source = source._replace(name=name)
    if source.format == "parquet":
        yield from _from_rows(rows.parquet_rows(source, reading), reading)
        return
    with _open(source, reading.encoding) as stream:
        opening = peek(stream)
        lines = rows.read_lines(name, stream, reading.max_row_length)
        if _is_chat(source, reading, opening):
            reading = kakaotalk.with_chat_fields(reading)
            yield from _from_rows(kakaotalk.chat_rows(lines, reading, opening), reading)
        elif source.format is None or source.format == "text":
            yield _from_text(source, stream, reading)
        elif source.format == "jsonl" and is_spread_json(opening):
            yield from _from_rows(spread_json_rows(name, stream, reading), reading)
        else:
            if source.format == "lines":
                reading = Reading(encoding=reading.encoding, max_length=reading.max_length)
            yield from _from_rows(_ROW_READERS[source.format](lines, reading), reading)


def _is_chat(source: Source, reading: Reading, opening: str) -> bool:
    if source.is_chosen:
        return source.format == "kakaotalk"
    if source.format == "csv":  # a user who names its columns wants a table
        return reading.required_fields == [Reading.text_field] and kakaotalk.is_mac_export(opening)
    if source.format is None and kakaotalk.is_mac_export(opening):
        return True
    return source.format in (None, "text") and kakaotalk.is_text_export(opening)


@contextmanager
def _open(source: Source, encoding: str | None) -> Iterator[TextIO]:
    opener: Any = gzip.open if source.name.lower().endswith(".gz") else open
    with opener(source.path, "rb") if source.path else sys.stdin.buffer as file:
        yield decode_stream(file, encoding)


def _from_text(source: Source, stream: TextIO, reading: Reading) -> Document:
    # A decomposed syllable is up to three characters. What is past them is never read.
    text = stream.read(3 * reading.max_length + 2)
    rows.check(Line(source.name, 1, text), reading)
    if source.format is None and _JSON.match(text):
        raise CorpusError(source.name, 1, "is this JSONL? Give --input-format jsonl, or text")
    if not stream.read(1):
        text = compose(text).removeprefix("\ufeff").rstrip()
    return Document(source.name if source.path else None, text, source.name)


def _from_rows(
    found: Iterable[Row | CorpusError], reading: Reading
) -> Iterator[Document | CorpusError]:
    documents = (_from_row(row, number, reading) for number, row in enumerate(found, 1))
    return _join_turns(documents, reading) if _rows_are_turns(reading) else documents


def _rows_are_turns(reading: Reading) -> bool:
    return bool(reading.speaker_field) and not reading.turns_field


def _from_row(row: Row | CorpusError, number: int, reading: Reading) -> Document | CorpusError:
    if isinstance(row, CorpusError):
        return row
    line, fields = row
    try:
        content: str | tuple[Turn, ...]
        if reading.turns_field:
            turns = _field(line, fields, reading.turns_field)
            if not isinstance(turns, list) or not all(isinstance(turn, dict) for turn in turns):
                raise line.error(f"expected a list of objects under {reading.turns_field!r}")
            content = tuple(_turn(line, turn, reading) for turn in turns)
        elif reading.speaker_field:
            content = (_turn(line, fields, reading),)
        else:
            content = _text(line, fields, reading.text_field)
        return Document(_id(line, fields, number, reading), content, str(line.path), line.number)
    except CorpusError as error:
        return error


def _id(line: Line, fields: dict[str, Any], number: int, reading: Reading) -> Id:
    if _rows_are_turns(reading) and not reading.id_field:
        return str(line.path)  # "id" would as likely be the turn's as the dialogue's
    if reading.id_field or fields.get("id") not in (None, ""):
        return _name(line, fields, reading.id_field or "id")
    return f"{line.path}#{number}"


def _turn(line: Line, fields: dict[str, Any], reading: Reading) -> Turn:
    speaker = _name(line, fields, reading.speaker_field or "speaker")
    return str(speaker), _text(line, fields, reading.text_field)


def _field(line: Line, fields: dict[str, Any], name: str) -> Any:
    if name not in fields:
        fields = {compose(key): value for key, value in fields.items()}
    if name not in fields:
        raise line.error(f"no field named {name!r} among {excerpt(list(fields))}")
    return fields[name]


def _text(line: Line, fields: dict[str, Any], name: str) -> str:
    if not isinstance(value := _field(line, fields, name), str):
        raise line.error(f"expected text under {name!r}, found {excerpt(value)}")
    return compose(value)


def _name(line: Line, fields: dict[str, Any], name: str) -> str | int:
    value = _field(line, fields, name)
    if value in (None, "") or isinstance(value, list | dict):
        raise line.error(f"expected a name or a number under {name!r}, found {excerpt(value)}")
    return value if type(value) is int else compose(str(value))


def _join_turns(
    turns: Iterable[Document | CorpusError], reading: Reading
) -> Iterator[Document | CorpusError]:
    """Rows in a run with one id are one dialogue. A bad row does not end the run."""
    current: Id = None

    def dialogue_id(turn: Document | CorpusError) -> Id:
        nonlocal current
        current = current if isinstance(turn, CorpusError) else turn.id
        return current

    for _, run in groupby(turns, dialogue_id):
        kept: list[Document] = []
        length = -1
        for turn in run:
            if isinstance(turn, CorpusError):
                yield turn
            elif length <= reading.max_length:
                kept.append(turn)
                length += turn.length + 1
        if kept:
            yield kept[0]._replace(content=tuple(turn.content[0] for turn in kept))  # type: ignore[misc]
