"""Marks that name whom the text leaves unnamed: a predicate's subject, a quotation's speaker."""

from collections.abc import Iterator

from spacy.tokens import Doc, Span

from ..annotation.references import WRITER, get_names
from ..coref.references import dropped_subjects, entity_name, quotes
from .labels import shorten
from .marks import Kind, Mark
from .referents import Referent, Referents

_DOUBTFUL = 0.5  # below this, a name is more likely wrong than right
_MOST_EMS = 10
_ROLES = {"subject": "Dropped subject", "quote": "Said by"}


def attribution_marks(doc: Doc, referents: Referents) -> Iterator[Mark]:
    names = get_names(doc)
    for subject in dropped_subjects(doc):
        mention, name = subject.antecedent, subject.speaker
        # A speaker goes by the label that their turns show.
        if mention is not None and name in (None, WRITER):
            name = entity_name(mention, names, otherwise=name)
        referent = referents.find(mention, subject.speaker)
        yield _mark("subject", subject.predicate, name, subject.score, referent)
    for quote in quotes(doc):
        referent = referents.find(quote.speaker, quote.name)
        yield _mark("quote", quote.span, quote.name, quote.score, referent)


def _mark(
    kind: Kind, span: Span, name: str | None, score: float | None, referent: Referent | None
) -> Mark:
    label, title = shorten(name or "?", _MOST_EMS), f"{_ROLES[kind]}: {name or 'not known'}"
    if name and score is not None:
        label += "?" * (score < _DOUBTFUL)
        title += f" ({score:.0%})"
    return Mark(kind, span.start, span.end, label, referent.number if referent else None, title)
