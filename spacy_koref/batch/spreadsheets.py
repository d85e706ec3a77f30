"""The tables of clauses and of quotations, as CSV that Excel opens."""

import csv
import io
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..annotation import DOC_ID
from ..annotation.references import QUOTES_KEY
from ..coref.references import quotes
from ..meaning.clauses import Argument, clauses
from .parts import Turns, sentences_of

MAX_CELL = 32_767  # Excel's limit, in UTF-16 units. The rest of a longer cell would start a row.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_CONTROLS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


class ClauseRow(NamedTuple):
    id: str | int | None
    sentence: int
    turn_speaker: str | None
    subject: str | None
    lemma: str
    object: str | None
    others: str
    is_negated: bool
    is_passive: bool
    mood: str
    subject_is_dropped: bool
    predicate: str
    start: int
    end: int
    sentence_text: str


class QuoteRow(NamedTuple):
    id: str | int | None
    sentence: int
    turn_speaker: str | None
    name: str | None
    quote: str
    score: float | None
    mention: str | None
    start: int
    end: int


def clause_rows(doc: Doc) -> Iterator[ClauseRow]:
    places = _Places(doc)
    for clause in clauses(doc):
        subject, predicate = clause.subject, clause.predicate
        name, sentence, speaker = places.of(predicate)
        yield ClauseRow(
            name,
            sentence,
            speaker,
            subject.name if subject else None,
            clause.lemma,
            clause.object.name if clause.object else None,
            "; ".join(map(_with_particle, clause.others)),
            clause.is_negated,
            clause.is_passive,
            clause.mood,
            bool(subject and subject.is_dropped),
            predicate.text,
            predicate.start_char,
            predicate.end_char,
            places.texts[sentence],
        )


def quote_rows(doc: Doc) -> Iterator[QuoteRow]:
    if QUOTES_KEY not in doc.spans:
        raise ValueError("--format quotes needs a resolver that finds quotations: JointResolver.")
    places = _Places(doc)
    for quote in quotes(doc):
        span, mention = quote.span, None if quote.speaker is None else quote.speaker.text
        offsets = span.start_char, span.end_char
        yield QuoteRow(*places.of(span), quote.name, span.text, quote.score, mention, *offsets)


TABLES = {"clauses": (ClauseRow._fields, clause_rows), "quotes": (QuoteRow._fields, quote_rows)}


def header(format: str) -> bytes:
    """Without a byte order mark, Excel reads UTF-8 in the system's own encoding."""
    return "\ufeff".encode() + to_csv([TABLES[format][0]], Counter())


def to_csv(rows: Iterable[Iterable[object]], losses: Counter[str]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value, losses) for value in row] for row in rows)
    return text.getvalue().encode()


def _cell(value: object, losses: Counter[str]) -> str:
    text = _CONTROLS.sub(" ", "" if value is None else str(value))
    if _FORMULA.match(text):
        text = "'" + text
    if len(units := text.encode("utf-16-le")) > 2 * MAX_CELL:
        losses[f"cells cut to Excel's {MAX_CELL:,} characters"] += 1
        text = units[: 2 * (MAX_CELL - 1)].decode("utf-16-le", errors="ignore") + "…"
    return text


def _with_particle(argument: Argument) -> str:
    """In brackets, since the particle that followed 그 may not fit the name."""
    return f"{argument.name} ({argument.particle})" if argument.particle else argument.name


class _Places:
    """The columns that say where a row comes from."""

    def __init__(self, doc: Doc) -> None:
        sentences = sentences_of(doc)
        self.texts = [sentence.text.strip() for sentence in sentences]
        self._starts = [sentence.start for sentence in sentences]
        self._id, self._turns = doc.user_data.get(DOC_ID), Turns(doc)

    def of(self, span: Span) -> tuple[str | int | None, int, str | None]:
        sentence = bisect_right(self._starts, span.start) - 1
        return self._id, sentence, self._turns.speaker_at(span.start_char)
