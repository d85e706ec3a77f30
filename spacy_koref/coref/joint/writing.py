"""Entities onto a Doc: chains, names, dropped subjects and quotations."""

from bisect import bisect_left
from collections.abc import Iterable

from spacy.tokens import Doc, Span

from ...annotation import cluster_keys, set_clusters
from ...annotation.chains import SCORES
from ...annotation.references import (
    CONFIDENCES,
    DROPPED_KEY,
    QUOTES_KEY,
    SPEAKER,
    Reference,
    set_names,
    set_references,
)
from ...korean.reference.places import Role
from .decoding import Entity
from .network import Resolution


def write_nothing(doc: Doc) -> None:
    set_clusters(doc, [])
    set_names(doc, [])
    for key in (DROPPED_KEY, QUOTES_KEY):
        set_references(doc, key, [])


def write_entities(
    doc: Doc, found: Resolution, entities: list[Entity], singletons: Iterable[int] | None
) -> None:
    """With `singletons`, those nodes and every entity's only mention get a chain too."""
    nodes, roles = found.nodes, found.nodes.role.tolist()
    extents = list(zip(nodes.start.tolist(), nodes.end.tolist()))

    def span(node: int) -> Span:
        return doc[slice(*extents[node])]

    likely_speech = (nodes.is_quotation & (found.is_reference >= 0.5)).nonzero()[0].tolist()
    references = {node: Reference(span(node)) for node in likely_speech}
    for entity in entities:
        for node in sorted({*entity.nodes} - {*entity.mentions}):
            if roles[node] != Role.SPEAKER and (entity.mentions or entity.speaker):
                mention = span(_nearest(found, node, entity.mentions)) if entity.mentions else None
                score = round(entity.confidences[node], 3)
                references[node] = Reference(span(node), mention, entity.speaker, score)
    for key, role in ((DROPPED_KEY, Role.PREDICATE), (QUOTES_KEY, Role.QUOTATION)):
        set_references(doc, key, [r for node, r in references.items() if roles[node] == role])
    names = [(doc[slice(*name)], span(node)) for e in entities for node, name in e.names.items()]
    set_names(doc, names)

    chained = [entity for entity in entities if len(entity.mentions) > (singletons is None)]
    owners = {extents[node]: (node, entity) for entity in chained for node in entity.mentions}
    alone = [[node] for node in singletons or () if extents[node] not in owners]
    set_clusters(doc, [map(span, chain) for chain in (*(e.mentions for e in chained), *alone)])
    for group in (doc.spans[key] for key in cluster_keys(doc)):
        owned = [owners[extent] for m in group if (extent := (m.start, m.end)) in owners]
        group.attrs[SPEAKER] = owned[0][1].speaker if owned else None
        group.attrs[SCORES] = [None]
        if len(owned) > 1:
            group.attrs[SCORES] = [round(entity.scores[node], 3) for node, entity in owned]
            group.attrs[CONFIDENCES] = [round(e.confidences[node], 3) for node, e in owned]


def _nearest(found: Resolution, node: int, mentions: list[int]) -> int:
    """The last mention before the node, or else the first. A quotation's speaker is named
    outside quotations if it can be, and after it where that is nearer.
    """
    nodes, place = found.nodes, bisect_left(mentions, node)
    if not nodes.is_quotation[node]:
        return mentions[max(place - 1, 0)]
    near = mentions[max(place - 8, 0) : place + 8]

    def distance(mention: int) -> tuple[bool, int]:
        gap = max(nodes.start[node] - nodes.end[mention], nodes.start[mention] - nodes.end[node])
        return nodes.is_quoted[mention] or gap < 0, gap

    return min(near, key=distance)
