"""The records of JSON that is not one a line: an array of them, or objects spread over lines."""

import json
import re
from collections.abc import Iterator
from typing import TextIO

from ..corpora.errors import CorpusError
from ..corpora.files import Line
from .rows import Row, check, excerpt
from .settings import Reading

_OPENING = re.compile(r"\s*(\[\s*[{\]\n]|\{[ \t]*\n)")
_GAP = re.compile(r"[\s,\ufeff]*")
_CHUNK = 1 << 16


def is_spread_json(opening: str) -> bool:
    return bool(_OPENING.match(opening))


def spread_json_rows(name: str, stream: TextIO, reading: Reading) -> Iterator[Row | CorpusError]:
    for value in _values(name, stream, reading.max_row_length):
        if isinstance(value, CorpusError):
            yield value
            continue
        try:
            if not check(value, reading).startswith("{"):
                raise value.error(f"expected a JSON object, found {excerpt(value.text)}")
            yield value, value.record()
        except CorpusError as error:
            yield error


def _values(name: str, stream: TextIO, limit: int) -> Iterator[Line | CorpusError]:
    """Each value's text. The file is read in pieces, since an array may be one huge line."""
    decoder = json.JSONDecoder(strict=False)  # a control character spoils its own record alone
    text, at, number, is_open = "", 0, 1, False
    while True:
        start = _GAP.match(text, at).end()  # type: ignore[union-attr]
        number, at = number + text.count("\n", at, start), start
        if text.startswith("]" if is_open else "[", at):
            at, is_open = at + 1, not is_open
            continue
        try:
            end = decoder.raw_decode(text, at)[1]
        except (ValueError, RecursionError) as error:
            rest = len(text) - at
            if rest <= limit and (more := stream.read(max(_CHUNK, rest))):
                text, at = text[at:] + more, 0
                continue
            if not (rest or is_open):
                return
            number += text.count("\n", at, getattr(error, "pos", at))
            cause = getattr(error, "msg", str(error)) if rest else "the array is not closed"
            yield CorpusError(name, number, f"invalid JSON, read no further: {cause}")
            return
        yield Line(name, number, text[at:end])
        number, at = number + text.count("\n", at, end), end
