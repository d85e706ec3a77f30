"""The rows of a CSV or TSV file, as spreadsheets and scripts write them."""

import csv
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from ..corpora.errors import CorpusError
from ..corpora.files import Line, compose
from .rows import Row, check, excerpt
from .settings import Reading

_DELIMITERS = ",\t;|"
_NO_DELIMITER = "\0"
_TITLE_ROWS = 20
_NOT_CLOSED = "a quoted cell is not closed, or text follows its closing quote"
_SWALLOWS = "a stray quotation mark would make one cell of the rows down to line {}; remove it"


class _Header(NamedTuple):
    place: int  # among the file's top rows
    delimiter: str
    names: list[str]


def csv_rows(lines: Iterator[Line], reading: Reading) -> Iterator[Row | CorpusError]:
    if reading.turns_field:
        raise ValueError("A CSV cell cannot hold turns. Give a turn a row, with --speaker-field.")
    csv.field_size_limit(max(csv.field_size_limit(), min(reading.max_row_length, 2**31 - 1)))
    if not (top := _top_rows(lines)):
        return
    place, delimiter, names = _find_header(top, reading)
    lines = chain(top[place + 1 :], lines)
    wanted = [*reading.required_fields, reading.id_field or "id"]
    columns = {field: names.index(_folded(field)) for field in wanted if _folded(field) in names}
    for line, cells in _split_rows(lines, delimiter, len(names), reading.max_row_length):
        try:
            check(line, reading)
            if isinstance(cells, str):
                raise line.error(cells)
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


def _top_rows(lines: Iterator[Line]) -> list[Line]:
    """The lines among which the header must be, from the first that is not blank."""
    top: list[Line] = []
    filled = 0
    while filled < _TITLE_ROWS and (line := next(lines, None)):
        filled += _is_filled(line)
        top += [line] * bool(filled)
    return top


def _is_filled(line: Line) -> bool:
    return bool(line.text.strip(_DELIMITERS + " "))


def _find_header(top: list[Line], reading: Reading) -> _Header:
    """The first row that names the text's column, unless it is a title that is just that name."""
    found = _naming_rows(top, reading.text_field)
    if not (header := next(found, None)):
        likeliest = next((line for line in top if set(line.text) & set(_DELIMITERS)), top[0])
        for line in top:
            check(line, reading)
        raise likeliest.error(
            f"no column named {reading.text_field!r} in {excerpt(likeliest.text)}; "
            "name the text's column with --text-field"
        )
    if sum(map(bool, header.names)) == 1:
        header = next((later for later in found if _heads_a_table(later, top)), header)
    line, names = top[header.place], header.names
    check(line, reading)
    for field in [*reading.required_fields, reading.id_field or "id"]:
        count = names.count(_folded(field))
        if count > 1 or (not count and field in reading.required_fields):
            problem = "several columns" if count else "no column"
            raise line.error(f"{problem} named {field!r} among {excerpt(names)}")
    return header


def _naming_rows(top: list[Line], field: str) -> Iterator[_Header]:
    for place, line in enumerate(top):
        for delimiter in _DELIMITERS:
            with suppress(csv.Error):  # a row that is too long is reported when it is read
                names = _names(next(csv.reader([line.text], delimiter=delimiter)))
                if _folded(field) in names:
                    is_split = delimiter in line.text
                    yield _Header(place, delimiter if is_split else _NO_DELIMITER, names)
                    break


def _heads_a_table(row: _Header, top: list[Line]) -> bool:
    """Whether several columns start here. A text of a lone column may hold its name and a comma."""
    below = next(filter(_is_filled, top[row.place + 1 :]), None)
    is_split_alike = not below or row.delimiter in below.text or below.text.startswith('"')
    return len(row.names) > 1 and is_split_alike


def _split_rows(
    lines: Iterator[Line], delimiter: str, width: int, limit: int
) -> Iterator[tuple[Line, list[str] | str]]:
    """Each row's cells, or what is wrong with its quotes.

    A stray quote spoils its own line alone: the lines that it swallowed are read again.
    """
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
            yield taken[0], taken[0].text.split(delimiter) if is_plain else _NOT_CLOSED
            continue
        if cells is None:
            return
        if delimiter == "\t" and _are_whole_rows(taken, width):
            unread.extendleft(reversed(taken[1:]))
            yield taken[0], _SWALLOWS.format(taken[-1].number)
            continue
        yield taken[0]._replace(text="\n".join(line.text for line in taken)), cells


def _are_whole_rows(lines: list[Line], width: int) -> bool:
    """Whether the lines of one quoted row have the tabs of a row each, which prose has not."""
    is_whole = [line.text.count("\t") >= max(width - 1, 1) for line in lines if line.text]
    return len(is_whole) > 1 and is_whole[0] and 2 * sum(is_whole[1:]) > len(is_whole[1:])


def _names(cells: list[str]) -> list[str]:
    names = [_folded(cell) for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def _folded(name: str) -> str:
    return compose(name).strip().strip('"').casefold()
