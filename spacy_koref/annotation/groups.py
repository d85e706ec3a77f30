"""Reading a span group, whatever has happened to the Doc's tokens."""

import struct
from contextlib import suppress

import srsly
from spacy.tokens import Doc, Span

from .needs import check_ran

MENTIONS_KEY = "mentions"
# A span as spaCy saves it: id, knowledge-base id, label, two token and two character positions.
_SAVED_SPAN = struct.Struct(">QQQllll")


def get_spans(doc: Doc, key: str) -> list[Span]:
    """The spans of a group, or none. The group is mended first if the Doc was retokenized.

    spaCy leaves a group's token positions as they were, but its saved form has the characters too.
    """
    if key not in doc.spans:
        if key == MENTIONS_KEY:
            check_ran(doc, "mentions")
        return []
    group = doc.spans[key]
    with suppress(IndexError):  # a span past the Doc's new end
        spans = list(group)
        if all(_offsets(doc[span.start : span.end]) == _offsets(span) for span in spans):
            return spans
    for number, saved in enumerate(srsly.msgpack_loads(group.to_bytes())["spans"]):
        span_id, kb_id, label, start, end, start_char, end_char = _SAVED_SPAN.unpack(saved)
        if start == end or (end <= len(doc) and _offsets(doc[start:end]) == (start_char, end_char)):
            continue
        if moved := doc.char_span(start_char, end_char, alignment_mode="expand"):
            group[number] = Span(doc, moved.start, moved.end, label, kb_id=kb_id, span_id=span_id)
    return list(group)


def _offsets(span: Span) -> tuple[int, int]:
    return span.start_char, span.end_char
