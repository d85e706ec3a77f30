"""What the page shows of one Doc: its sentences, their marks and drawings, and its referents."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from spacy.tokens import Doc

from ..annotation import DOC_ID, MENTIONS_KEY, SPEAKERS_KEY, get_spans
from ..annotation.graphs import get_records
from ..korean.glossary import explain
from ..words import is_blank, sentence_starts, word_extents
from .arcs import Parse, draw_arcs
from .attributions import attribution_marks
from .graphs import Drawing, draw_graph
from .labels import shorten
from .marks import Mark, Piece, nest
from .referents import Referent, Referents

_OPENING_EMS = 40


@dataclass
class Morpheme:
    """A token, with the pieces that open before it and the number that close after it."""

    index: int
    text: str
    space: str
    opens: list[Piece] = field(default_factory=list)
    closes: int = 0

    @property
    def breaks_line(self) -> bool:
        return "\n" in self.text or "\r" in self.text


@dataclass
class Sentence:
    morphemes: list[Morpheme]
    arcs: Parse | None = None
    graphs: list[Drawing] = field(default_factory=list)


@dataclass(frozen=True)
class Document:
    id: str | None
    language: str
    opening: str
    sentences: list[Sentence]
    referents: list[Referent]
    word_count: int
    counts: Counter[str]  # marks by kind
    attributions: Counter[int | None]  # dropped subjects and quotations by referent
    entity_labels: set[str]


def describe(doc: Doc) -> Document:
    edges = _sentence_edges(doc)
    extents = list(zip(edges, edges[1:]))
    referents = Referents(doc)
    attributions = list(attribution_marks(doc, referents))
    marks = [*(Mark("sentence", *extent) for extent in extents), *attributions]
    marks += _span_marks(doc, referents)

    morphemes = [Morpheme(token.i, token.text, token.whitespace_) for token in doc]
    for piece in nest(marks):
        if piece.mark.kind != "sentence":
            morphemes[piece.start].opens.append(piece)
            morphemes[piece.end - 1].closes += 1
    sentences = [Sentence(morphemes[start:end]) for start, end in extents]

    eojeols = word_extents(doc)
    if doc.has_annotation("DEP"):
        groups = np.split(eojeols, np.searchsorted(eojeols[:, 0], edges[1:-1]))
        for sentence, group in zip(sentences, groups):
            sentence.arcs = draw_arcs([doc[start:end] for start, end in group.tolist()])
    for span, record in get_records(doc):
        # A corpus's graph may cover several of our sentences. It stands under the last.
        if span.text.strip() and sentences:
            sentences[bisect_right(edges, span.end - 1) - 1].graphs.append(draw_graph(span, record))

    name = doc.user_data.get(DOC_ID)
    return Document(
        id=None if name is None else str(name),
        language=doc.lang_,
        opening=shorten(doc[: 2 * _OPENING_EMS].text, _OPENING_EMS),
        sentences=sentences,
        referents=referents.all,
        word_count=len(eojeols),
        counts=Counter(mark.kind for mark in marks),
        attributions=Counter(mark.referent for mark in attributions),
        entity_labels={entity.label_ for entity in doc.ents},
    )


def _sentence_edges(doc: Doc) -> list[int]:
    """Where sentences meet, with both ends of the Doc. A blank sentence joins a neighbour."""
    starts = sentence_starts(doc)
    filled = np.unique((np.cumsum(starts) - 1)[~is_blank(doc)])
    return [0, *np.flatnonzero(starts)[filled[1:]].tolist(), len(doc)] if len(filled) else []


def _span_marks(doc: Doc, referents: Referents) -> Iterator[Mark]:
    for extent, chain in referents.mentions:
        yield Mark("chain", *extent, chain.label, chain.number)
    for turn in get_spans(doc, SPEAKERS_KEY):
        yield Mark("turn", turn.start, turn.end, turn.label_)
    mentions = {(span.start, span.end) for span in get_spans(doc, MENTIONS_KEY)}
    for extent in sorted(mentions - {extent for extent, _ in referents.mentions}):
        yield Mark("mention", *extent)
    for entity in doc.ents:
        extent, label = (entity.start, entity.end), entity.label_
        number = referents.entities[extent].number if extent in referents.entities else None
        yield Mark("entity", *extent, label, number, explain(label) or "")
