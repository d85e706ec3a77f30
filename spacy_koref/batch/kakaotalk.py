"""A KakaoTalk export as rows, one for each message that a person typed."""

import re
from collections.abc import Iterable, Iterator

from ..corpora.errors import CorpusError
from ..corpora.files import Line, compose
from ..korean import kakaotalk
from .rows import Row, check
from .settings import Reading
from .tables import csv_rows

_, _SPEAKER, _TEXT = kakaotalk.MAC_COLUMNS
_MAC_NAMES = {name.casefold() for name in kakaotalk.MAC_COLUMNS}


def is_text_export(opening: str) -> bool:
    return kakaotalk.is_export([line.strip() for line in opening.split("\n") if line.strip()])


def is_mac_export(opening: str) -> bool:
    """A table that also has the usual column of texts is the user's own."""
    for line in opening.casefold().split("\n")[:20]:
        names = {cell.strip(' "') for cell in re.split("[,;\t|]", line)}
        if names >= _MAC_NAMES:
            return Reading.text_field not in names
    return False


def with_chat_fields(reading: Reading) -> Reading:
    """The reading by which the rows below are the turns of one dialogue."""
    return Reading(_TEXT, None, _SPEAKER, encoding=reading.encoding, max_length=reading.max_length)


def chat_rows(lines: Iterator[Line], reading: Reading, opening: str) -> Iterator[Row | CorpusError]:
    is_mac = is_mac_export(opening) and not is_text_export(opening)
    for row in (csv_rows if is_mac else _text_rows)(lines, reading):
        if isinstance(row, CorpusError) or _is_said(row[1]):
            yield row


def _is_said(fields: dict[str, str]) -> bool:
    return kakaotalk.is_said(compose(fields[_SPEAKER]), compose(fields[_TEXT]))


def _text_rows(lines: Iterator[Line], reading: Reading) -> Iterator[Row | CorpusError]:
    lines = (line._replace(text=compose(line.text).rstrip()) for line in lines)
    has_header, stray = False, None
    for first in lines:
        if layout := kakaotalk.layout_of(first.text):
            break
        has_header |= kakaotalk.is_header_end(first.text)
        if first.text and not kakaotalk.is_notice(first.text, kakaotalk.PHONE):
            stray = stray or first
    else:
        if stray:
            yield stray.error("no KakaoTalk message in this file")
        return
    if stray and not has_header:
        yield stray.error("text before the first KakaoTalk message")
    for line in _messages(first, lines, layout):
        try:
            opening, _, rest = check(line, reading).partition("\n")
            speaker, text = layout.findall(opening)[0]
            yield line, {_SPEAKER: speaker.strip(), _TEXT: f"{text}\n{rest}".strip()}
        except CorpusError as error:
            yield error


def _messages(first: Line, lines: Iterable[Line], layout: re.Pattern[str]) -> Iterator[Line]:
    """Each message with its further lines, without the dates and notices that follow it."""
    texts = [first.text]
    for line in lines:
        if layout.match(line.text):
            yield first._replace(text="\n".join(texts))
            first, texts = line, [line.text]
        elif not kakaotalk.is_notice(line.text, layout):
            texts.append(line.text)
    yield first._replace(text="\n".join(texts))
