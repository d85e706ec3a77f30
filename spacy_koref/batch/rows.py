"""The rows of a file, one at a time. A bad row is yielded as an error, and a bad file raises."""

from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from ..corpora.errors import CorpusError
from ..corpora.files import HAS_NUL, NOT_TEXT, UNDECODED, Line
from .settings import Reading
from .sources import Source

Row = tuple[Line, dict[str, Any]]


def read_lines(name: str, stream: TextIO, limit: int) -> Iterator[Line]:
    """A line of over `limit` characters is cut to one more, for `check` to refuse."""
    number = 0
    while text := stream.readline(limit + 1):
        number += 1
        rest = text
        while rest and not rest.endswith("\n"):
            rest = stream.readline(limit)
        if number == 1 and "\0" in text:
            raise CorpusError(name, number, HAS_NUL)
        text = text.removesuffix("\n")
        yield Line(name, number, text if len(text) > limit else text.removeprefix("\ufeff"))


def check(line: Line, reading: Reading) -> str:
    """The text, if it is whole and was decoded. It may be of several lines."""
    if len(line.text) > reading.max_row_length:
        raise line.error(f"over {reading.max_row_length:,} characters in one row")
    undecoded = f"not {reading.encoding} text" if reading.encoding else NOT_TEXT
    for character, cause in (("\0", HAS_NUL), (UNDECODED, undecoded)):
        if (at := line.text.find(character)) >= 0:
            raise CorpusError(line.path, line.number + line.text.count("\n", 0, at), cause)
    return line.text


def line_rows(lines: Iterable[Line], reading: Reading) -> Iterator[Row | CorpusError]:
    for line in lines:
        try:
            if text := check(line, reading).rstrip():
                yield line, {reading.text_field: text}
        except CorpusError as error:
            yield error


def json_rows(lines: Iterable[Line], reading: Reading) -> Iterator[Row | CorpusError]:
    for line in (line for line in lines if line.text.strip()):
        try:
            check(line, reading)
            yield line, line.record()
        except CorpusError as error:
            yield error


def excerpt(value: object) -> str:
    shown = repr(value)
    return shown if len(shown) <= 120 else shown[:120] + "…"


def parquet_rows(source: Source, reading: Reading) -> Iterator[Row | CorpusError]:
    """A row's number stands in the place of a line's."""
    try:
        import pyarrow
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise CorpusError(source.name, None, "Parquet needs pyarrow: pip install pyarrow") from None
    if source.path is None:
        raise ValueError("Parquet cannot be read from standard input.")
    try:
        with ParquetFile(source.path, pre_buffer=False, buffer_size=1 << 20) as file:
            names = file.schema_arrow.names
            if missing := [field for field in reading.required_fields if field not in names]:
                cause = f"no column named {missing[0]!r} among {excerpt(names)}"
                raise CorpusError(source.name, None, cause)
            columns = [name for name in names if name in (*reading.required_fields, "id")]
            batches = file.iter_batches(batch_size=64, columns=columns)
            rows = (batch.slice(row, 1) for batch in batches for row in range(len(batch)))
            for number, row in enumerate(rows, 1):
                line = Line(source.name, number, "")
                try:
                    yield line, row.to_pylist()[0]
                except (ValueError, OverflowError) as error:
                    yield line.error(f"unreadable value: {error}")
    except pyarrow.ArrowException as error:
        raise CorpusError(source.name, None, str(error)) from error
