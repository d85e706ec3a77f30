"""Chains as CorefUD's `Entity=` brackets, and dropped subjects as its empty nodes."""

from bisect import bisect_right
from collections import Counter, defaultdict
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ...annotation import get_clusters
from ...annotation.references import DROPPED_KEY, get_references
from ..errors import record
from ..gold import Range, get_heads
from ..layout import Layout


class EmptyNode(NamedTuple):
    """A dropped subject. Positions count the document's words."""

    bracket: str
    head: int
    predicate: Range
    speaker: str | None


def clusters_with_antecedents(doc: Doc) -> list[list[Span]]:
    """A dropped subject's antecedent needs a chain, even if it is its entity's only mention."""
    clusters = get_clusters(doc)
    chained = {(mention.start, mention.end) for cluster in clusters for mention in cluster}
    mentions = (subject.mention for subject in get_references(doc, DROPPED_KEY))
    alone = {(m.start, m.end): m for m in mentions if m is not None}
    return clusters + [[mention] for extent, mention in alone.items() if extent not in chained]


def entity_marks(doc: Doc, layout: Layout, number: int) -> dict[int, str]:
    """Each word's `Entity` value, in the order that the UD validator asks for."""
    given = {layout.locate(*m): layout.locate(h, h + 1)[0] for m, h in get_heads(doc).items()}
    mentions = [
        (start, end, f"d{number}.e{entity}")
        for entity, chain in enumerate(layout.chains, 1)
        for start, end in chain
    ]
    opening: dict[int, str] = defaultdict(str)
    single: dict[int, str] = defaultdict(str)
    closing: dict[int, str] = defaultdict(str)
    for start, end, entity in sorted(mentions, key=lambda mention: (mention[0], -mention[1])):
        head = given[start, end] if (start, end) in given else _head(layout, start, end)
        bracket = f"({entity}--{head - start + 1}"
        if end - start == 1:
            single[start] = f"{bracket})"
        else:
            opening[start] += bracket
            closing[end - 1] = f"{entity})" + closing[end - 1]
    return {
        word: closing[word] + opening[word] + single[word]
        if opening[word]
        else single[word] + closing[word]
        for word in {*opening, *single, *closing}
    }


def empty_nodes(
    doc: Doc, layout: Layout, number: int, losses: Counter[str] | None
) -> dict[int, list[EmptyNode]]:
    """The nodes to write before each word. None stands in a mention, which it would be part of."""
    entities: dict[Range | str, int] = {
        mention: entity for entity, chain in enumerate(layout.chains, 1) for mention in chain
    }
    inside = {word for chain in layout.chains for a, b in chain for word in range(a + 1, b)}
    nodes: dict[int, list[EmptyNode]] = defaultdict(list)
    count = len(layout.chains)
    for predicate, mention, speaker, _ in get_references(doc, DROPPED_KEY):
        start, end = layout.locate(predicate.start_char, predicate.end_char)
        who = speaker if mention is None else layout.locate(mention.start_char, mention.end_char)
        if isinstance(who, str) and who not in entities:
            entities[who] = count = count + 1
        if start >= end or who is None or who not in entities:
            record(losses, "dropped subjects left out for want of a predicate or an entity")
            continue
        sentence = bisect_right(layout.sentences, start, key=lambda extent: extent[0]) - 1
        end, place = min(end, layout.sentences[sentence][1]), start
        head = start if layout.words[start].head is None else _head(layout, start, end)
        while place in inside:
            place -= 1
        bracket = f"(d{number}.e{entities[who]}--1)"
        nodes[place].append(EmptyNode(bracket, head, (start, end), speaker))
    return nodes


def _head(layout: Layout, start: int, end: int) -> int:
    """The last word whose head is outside the mention. With no parse, that is its last word."""
    for position in reversed(range(start, end)):
        head = layout.words[position].head
        if head is None or head == position or not start <= head < end:
            return position
    return end - 1
