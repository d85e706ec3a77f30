"""Spans and changes as plain data, for the outputs that share them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Span

from ..annotation import SPEAKERS_KEY, get_spans
from ..coref.resolved import Replacement
from ..meaning.rewriting import Change

Part = dict[str, Any]
Changes = Sequence[Change] | Sequence[Replacement]


def extent(span: Span, **more: Any) -> Part:
    return {"text": span.text, "start": span.start_char, "end": span.end_char, **more}


def optional_extent(span: Span | None) -> Part | None:
    return None if span is None else extent(span)


def sentences_of(doc: Doc) -> list[Span]:
    """Those that are not blank. Every output numbers them from 0."""
    sentences = doc.sents if doc.has_annotation("SENT_START") else [doc[:]]
    return [sentence for sentence in sentences if sentence.text.strip()]


def stripped(span: Span) -> tuple[int, int]:
    """A span's characters, without the white space around them."""
    text = span.text
    start = span.end_char - len(text.lstrip())
    return start, start + len(text.strip())


def change_part(change: Change | Replacement, text: str, *, origin: int = 0) -> Part:
    """`text` is the document's. The new offsets count from `origin` in the changed text."""
    part = {
        "text": text[change.start_char : change.end_char],
        "start": change.start_char,
        "end": change.end_char,
        "new_text": change.text,
        "new_start": change.resolved_start_char - origin,
        "new_end": change.resolved_end_char - origin,
        "antecedent": optional_extent(change.antecedent),
    }
    if isinstance(change, Change):
        score = change.score and round(change.score, 3)
        part |= {"kind": change.kind, "speaker": change.speaker, "score": score}
    return part


class ChangedText:
    """A text after its changes, which is cut by the offsets of the text before them."""

    def __init__(self, text: str, changes: Changes) -> None:
        self._text, self._changes = text, changes
        self._starts = [change.start_char for change in changes]

    def offset(self, old: int) -> int:
        """Words that are inserted at `old` come after the result."""
        if not (count := bisect_left(self._starts, old)):
            return old
        last = self._changes[count - 1]
        return last.resolved_end_char + max(old - last.end_char, 0)

    def between(self, start: int, end: int) -> str:
        return self._text[self.offset(start) : self.offset(end)]

    def changes_between(self, start: int, end: int) -> Changes:
        return self._changes[bisect_left(self._starts, start) : bisect_left(self._starts, end)]


class Turns:
    def __init__(self, doc: Doc) -> None:
        self._turns = get_spans(doc, SPEAKERS_KEY)
        self._starts = [stripped(turn)[0] for turn in self._turns]

    def speaker_at(self, offset: int) -> str | None:
        count = bisect_right(self._starts, offset)
        return self._turns[count - 1].label_ if count else None
