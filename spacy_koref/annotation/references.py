"""Where dropped subjects, quotations and names live on a Doc.

Each is two span groups side by side: the places, and the mentions that they belong to. Spans
survive all that chains do, whereas offsets kept in attributes would not survive `Doc.from_docs`.
"""

from collections.abc import Iterable
from typing import NamedTuple

from spacy.tokens import Doc, Span

from .chains import SCORES, mend_joined
from .groups import get_spans
from .needs import check_ran

DROPPED_KEY = "dropped_subjects"
QUOTES_KEY = "quotes"
NAMES_KEY = "chain_names"
WRITER = "writer"  # the speaker of a text that has no turns

# The attributes of a chain's span group.
SPEAKER = "speaker"  # the label of the speaker who is the entity
ENTITY_TYPE = "type"  # in gold data, one of ENTITY_TYPES
CONFIDENCES = "confidences"  # for each mention, the probability that it is the chain's entity
ENTITY_TYPES = ("P", "G", "O", "L", "T")

MENTIONS_SUFFIX = "_mentions"


class Reference(NamedTuple):
    """A predicate or a quotation, and who its subject or its speaker is."""

    span: Span
    mention: Span | None = None
    speaker: str | None = None
    score: float | None = None


def set_references(doc: Doc, key: str, references: Iterable[Reference]) -> None:
    ordered = sorted(references, key=lambda each: (each.span.start, -each.span.end))
    doc.spans[key] = [Span(doc, r.span.start, r.span.end, label=r.speaker or "") for r in ordered]
    doc.spans[key].attrs[SCORES] = [each.score for each in ordered]
    # A place stands in for a mention that it lacks.
    doc.spans[key + MENTIONS_SUFFIX] = [r.span if r.mention is None else r.mention for r in ordered]


def get_references(doc: Doc, key: str) -> list[Reference]:
    """In the order of the text. There are none if the Doc was not annotated for them."""
    check_ran(doc, "coref")
    mend_joined(doc)
    pairs = _pairs(doc, key)
    scores = doc.spans[key].attrs.get(SCORES, ()) if pairs else ()
    if len(scores) != len(pairs):
        scores = [None] * len(pairs)
    return [
        Reference(
            doc[span.start : span.end],
            None if _extent(mention) == _extent(span) else mention,
            span.label_ or None,
            score,
        )
        for (span, mention), score in zip(pairs, scores)
    ]


def set_names(doc: Doc, names: Iterable[tuple[Span, Span]]) -> None:
    """Record (name, mention) pairs: the mention holds its entity's fullest name."""
    ordered = sorted(names, key=lambda pair: _extent(pair[1]))
    doc.spans[NAMES_KEY] = [name for name, _ in ordered]
    doc.spans[NAMES_KEY + MENTIONS_SUFFIX] = [mention for _, mention in ordered]


def get_names(doc: Doc) -> dict[tuple[int, int], Span] | None:
    """The name in each mention that has one, or None if the Doc was not annotated for names."""
    if NAMES_KEY not in doc.spans:
        return None
    return {_extent(mention): name for name, mention in _pairs(doc, NAMES_KEY)}


def clear_references(doc: Doc) -> None:
    for key in (DROPPED_KEY, QUOTES_KEY, NAMES_KEY):
        doc.spans.pop(key, None)
        doc.spans.pop(key + MENTIONS_SUFFIX, None)


def _pairs(doc: Doc, key: str) -> list[tuple[Span, Span]]:
    places, mentions = get_spans(doc, key), get_spans(doc, key + MENTIONS_SUFFIX)
    if len(places) != len(mentions):
        raise ValueError(
            f"doc.spans['{key}'] has {len(places)} spans and doc.spans['{key}{MENTIONS_SUFFIX}'] "
            f"has {len(mentions)}. They go side by side, so add to or remove from both."
        )
    return list(zip(places, mentions))


def _extent(span: Span) -> tuple[int, int]:
    return span.start, span.end
