"""What the page shows of one Doc: its sentences with their marks and drawings, and its chains."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from markupsafe import Markup
from spacy.tokens import Doc

from ..annotation import CLUSTER_PREFIX, DOC_ID, MENTIONS_KEY, SPEAKERS_KEY, cluster_keys, get_spans
from ..annotation.graphs import get_records
from ..coref.main_mention import find_main
from ..words import is_blank, sentence_starts, word_extents
from .arcs import draw_arcs
from .graphs import Drawing, draw_graph
from .marks import Mark, Piece, nest


@dataclass
class Morpheme:
    """A token, with the pieces that open before it and the number that close after it."""

    index: int
    text: str
    space: str
    opens: list[Piece] = field(default_factory=list)
    closes: int = 0


@dataclass
class Sentence:
    morphemes: list[Morpheme]
    arcs: Markup | None = None
    graphs: list[Drawing] = field(default_factory=list)


@dataclass(frozen=True)
class Chain:
    number: int
    label: str
    main: str
    size: int


@dataclass(frozen=True)
class Document:
    id: str | None
    language: str
    sentences: list[Sentence]
    chains: list[Chain]
    word_count: int
    counts: Counter[str]  # marks by kind


def describe(doc: Doc, number: int) -> Document:
    """`number` keeps the ids in this Doc's drawings apart from those of others on the page."""
    edges = _sentence_edges(doc)
    extents = list(zip(edges, edges[1:]))
    chains, chain_marks = _chains(doc)
    marks = [*(Mark("sentence", *extent) for extent in extents), *chain_marks]
    marks += _other_marks(doc, taken={(mark.start, mark.end) for mark in chain_marks})

    morphemes = [Morpheme(token.i, token.text, token.whitespace_) for token in doc]
    for piece in nest(marks):
        if piece.mark.kind != "sentence":
            morphemes[piece.start].opens.append(piece)
            morphemes[piece.end - 1].closes += 1
    sentences = [Sentence(morphemes[start:end]) for start, end in extents]

    eojeols = word_extents(doc)
    if doc.has_annotation("DEP"):
        groups = np.split(eojeols, np.searchsorted(eojeols[:, 0], edges[1:-1]))
        for index, (sentence, group) in enumerate(zip(sentences, groups)):
            words = [doc[start:end] for start, end in group.tolist()]
            sentence.arcs = draw_arcs(words, name=f"parse-{number}-{index}")
    for span, record in get_records(doc):
        # A corpus's graph may cover several of our sentences. It stands under the last.
        if span.text.strip() and sentences:
            sentences[bisect_right(edges, span.end - 1) - 1].graphs.append(draw_graph(span, record))

    name = doc.user_data.get(DOC_ID)
    counts = Counter[str](mark.kind for mark in marks)
    return Document(
        None if name is None else str(name), doc.lang_, sentences, chains, len(eojeols), counts
    )


def _sentence_edges(doc: Doc) -> list[int]:
    """Where sentences meet, with both ends of the Doc. A blank sentence joins a neighbour."""
    starts = sentence_starts(doc)
    filled = np.unique((np.cumsum(starts) - 1)[~is_blank(doc)])
    return [0, *np.flatnonzero(starts)[filled[1:]].tolist(), len(doc)] if len(filled) else []


def _chains(doc: Doc) -> tuple[list[Chain], list[Mark]]:
    chains: list[Chain] = []
    marks = []
    for key in cluster_keys(doc):
        if mentions := {(span.start, span.end): span for span in get_spans(doc, key) if len(span)}:
            number, label = len(chains), key.removeprefix(CLUSTER_PREFIX)
            chains.append(Chain(number, label, find_main(mentions.values()).text, len(mentions)))
            marks += [Mark("chain", *extent, label, number) for extent in mentions]
    return chains, marks


def _other_marks(doc: Doc, taken: set[tuple[int, int]]) -> Iterator[Mark]:
    for turn in get_spans(doc, SPEAKERS_KEY):
        yield Mark("turn", turn.start, turn.end, turn.label_)
    mentions = {(span.start, span.end) for span in get_spans(doc, MENTIONS_KEY)}
    for extent in sorted(mentions - taken):
        yield Mark("mention", *extent)
    for entity in doc.ents:
        yield Mark("entity", entity.start, entity.end, entity.label_)
