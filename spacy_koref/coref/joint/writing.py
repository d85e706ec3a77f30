"""Entities onto a Doc: chains, names, dropped subjects and quotations."""

from bisect import bisect_left
from collections.abc import Iterable

import numpy as np
from spacy.tokens import Doc, Span

from ...annotation import cluster_keys, set_clusters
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
from ..links import SCORES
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
    nodes = found.nodes
    starts, ends, roles = nodes.start.tolist(), nodes.end.tolist(), nodes.role.tolist()

    def span(node: int) -> Span:
        return doc[starts[node] : ends[node]]

    references: dict[int, Reference] = {}
    chains: list[tuple[list[int], Entity | None, str | None]] = []
    for entity in entities:
        first = entity.nodes[0]
        speaker = nodes.setting.speakers[first] if roles[first] == Role.SPEAKER else None
        mentions = [node for node in entity.nodes if nodes.is_mention[node]]
        if len(mentions) > (singletons is None):
            chains.append((mentions, entity, speaker))
        for node in entity.nodes:
            if roles[node] in (Role.PREDICATE, Role.QUOTATION) and (mentions or speaker):
                mention = span(_nearest(found, node, mentions)) if mentions else None
                score = round(entity.confidences[node], 3)
                references[node] = Reference(span(node), mention, speaker, score)
    for node in np.flatnonzero(nodes.is_quotation & (found.is_reference >= 0.5)).tolist():
        references.setdefault(node, Reference(span(node)))
    for key, role in ((DROPPED_KEY, Role.PREDICATE), (QUOTES_KEY, Role.QUOTATION)):
        set_references(doc, key, [r for node, r in references.items() if roles[node] == role])
    names = [(doc[slice(*name)], span(node)) for e in entities for node, name in e.names.items()]
    set_names(doc, names)

    chained = {node for mentions, *_ in chains for node in mentions}
    chains += [([node], None, None) for node in singletons or () if node not in chained]
    set_clusters(doc, [map(span, mentions) for mentions, *_ in chains])
    owners = {(starts[n], ends[n]): (n, *rest) for mentions, *rest in chains for n in mentions}
    for group in (doc.spans[key] for key in cluster_keys(doc)):
        owned = [owners[mention.start, mention.end] for mention in group]
        _, owner, speaker = owned[0]
        group.attrs.update({SCORES: [None] * len(group), SPEAKER: speaker})
        if owner and len(group) > 1:
            for name, values in ((SCORES, owner.scores), (CONFIDENCES, owner.confidences)):
                group.attrs[name] = [round(values[node], 3) for node, *_ in owned]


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
