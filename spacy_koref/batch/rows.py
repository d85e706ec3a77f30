"""The rows of a file, one at a time. A bad row is yielded as an error, and a bad file raises."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TextIO

from ..corpora.errors import CorpusError
from ..corpora.files import HAS_NUL, NOT_TEXT, UNDECODED, Line, compose
from .settings import Reading
from .sources import Source

Row = tuple[Line, dict[str, Any]]
_DELIMITERS = ",\t;|"
_NO_DELIMITER = "\0"
_TITLE_ROWS = 20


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
    for count, line in enumerate(line for line in lines if line.text.strip()):
        if not count and line.text.strip() in ("[", "{"):
            raise line.error("JSON spread over lines; expected one object a line (JSONL)")
        try:
            check(line, reading)
            yield line, line.record()
        except CorpusError as error:
            yield error


def csv_rows(lines: Iterator[Line], reading: Reading) -> Iterator[Row | CorpusError]:
    if reading.turns_field:
        raise ValueError("A CSV cell cannot hold turns. Give a turn a row, with --speaker-field.")
    csv.field_size_limit(max(csv.field_size_limit(), min(reading.max_row_length, 2**31 - 1)))
    if not (header := _find_header(lines, reading)):
        return
    delimiter, names = header
    wanted = [*reading.required_fields, reading.id_field or "id"]
    columns = {field: names.index(_folded(field)) for field in wanted if _folded(field) in names}
    for line, cells in _split_rows(lines, delimiter, reading.max_row_length):
        try:
            check(line, reading)
            if cells is None:
                raise line.error("a quoted cell is not closed, or text follows its closing quote")
            if not "".join(cells).strip() or _names(cells) == names:
                continue  # a blank row, or the header again where files were joined
            if "".join(cells[len(names) :]).strip() or len(cells) <= max(columns.values()):
                raise line.error(
                    f"expected {len(names)} cells, found {len(cells)}; "
                    f"a cell that holds {delimiter!r} or a line break needs quotes"
                )
            yield line, {field: cells[column].strip() for field, column in columns.items()}
        except CorpusError as error:
            yield error


def _find_header(lines: Iterator[Line], reading: Reading) -> tuple[str, list[str]] | None:
    """The header is the first row that names the text's column, and that tells the delimiter."""
    above = []
    for line in islice((line for line in lines if line.text.strip(_DELIMITERS + " ")), _TITLE_ROWS):
        above.append(line)
        for delimiter in _DELIMITERS:
            names = _names(next(csv.reader([check(line, reading)], delimiter=delimiter)))
            if _folded(reading.text_field) not in names:
                continue
            for field in [*reading.required_fields, reading.id_field or "id"]:
                count = names.count(_folded(field))
                if count > 1 or (not count and field in reading.required_fields):
                    problem = "several columns" if count else "no column"
                    raise line.error(f"{problem} named {field!r} among {excerpt(names)}")
            return delimiter if delimiter in line.text else _NO_DELIMITER, names
    if not above:
        return None
    likeliest = next((line for line in above if set(line.text) & set(_DELIMITERS)), above[0])
    raise likeliest.error(
        f"no column named {reading.text_field!r} in {excerpt(likeliest.text)}; "
        "name the text's column with --text-field"
    )


def _split_rows(
    lines: Iterator[Line], delimiter: str, limit: int
) -> Iterator[tuple[Line, list[str] | None]]:
    """A stray quote spoils its own line alone: the lines that it swallowed are read again."""
    unread: deque[Line] = deque()
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        length = 0
        while length <= limit and (line := unread.popleft() if unread else next(lines, None)):
            taken.append(line)
            length += len(line.text) + 1
            yield line.text + "\n"

    while True:
        taken.clear()
        try:
            cells = next(csv.reader(feed(), delimiter=delimiter, strict=True), None)
        except csv.Error:
            unread.extendleft(reversed(taken[1:]))
            # Tab-separated files are often written with no quoting at all.
            is_plain = delimiter in ("\t", _NO_DELIMITER)
            yield taken[0], taken[0].text.split(delimiter) if is_plain else None
            continue
        if cells is None:
            return
        yield taken[0]._replace(text="\n".join(line.text for line in taken)), cells


def _names(cells: list[str]) -> list[str]:
    names = [_folded(cell) for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def _folded(name: str) -> str:
    return compose(name).strip().strip('"').casefold()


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
