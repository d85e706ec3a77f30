"""Smatch (Cai and Knight 2013): the most triples that one mapping of variables can match."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from .graph import Edge, Graph
from .notation import unquote


class Counts(NamedTuple):
    matched: int
    found: int
    gold: int


def smatch(found: Graph, gold: Graph, *, restarts: int = 4) -> Counts:
    """Hill-climb from the best mapping of concepts, and from `restarts` seeded variations of it.

    The result depends on the two graphs alone.
    """
    from scipy.optimize import linear_sum_assignment

    (facts, relations), (gold_facts, gold_relations) = _triples(found), _triples(gold)
    size = 1 + max(node for side in (facts, gold_facts) for node, _ in side)
    single = np.zeros((size, size))
    holders = defaultdict(list)
    for node, fact in gold_facts:
        holders[fact].append(node)
    for node, fact in facts:
        single[node, holders[fact]] += 1
    same_role = [
        (ours.parent, theirs.parent, ours.child, theirs.child)
        for ours in relations
        for theirs in gold_relations
        if ours.role == theirs.role
    ]
    pairs = np.array(same_role, dtype=np.int64).reshape(-1, 4).T
    totals = len(facts) + len(relations), len(gold_facts) + len(gold_relations)
    # Among nodes of one concept, the start prefers those whose neighbours match too.
    promise = single.copy()
    parent, parent_image, child, child_image = pairs
    np.add.at(promise, (parent, parent_image), 0.1 + 0.2 * single[child, child_image])
    np.add.at(promise, (child, child_image), 0.1 + 0.2 * single[parent, parent_image])
    best, random = 0, np.random.default_rng(0)
    for attempt in range(restarts + 1):
        start = promise + random.random(promise.shape) * attempt / 2
        best = max(best, _climb(linear_sum_assignment(start, maximize=True)[1], single, pairs))
        if best == min(totals):
            break
    return Counts(best, *totals)


def _triples(graph: Graph) -> tuple[set[tuple[int, tuple[str, str]]], set[Edge]]:
    """What holds of one variable, and what holds between two. Case and quotes do not count."""
    concepts = [i for i, node in enumerate(graph.nodes) if not node.is_constant]
    variable = {index: number for number, index in enumerate(concepts)}
    facts = {(variable[i], ("instance", graph.nodes[i].label.lower())) for i in concepts}
    facts.add((variable[graph.root], ("top", "")))
    relations = set()
    for parent, role, child in graph.edges:
        if child not in variable:
            facts.add((variable[parent], (role.lower(), unquote(graph.nodes[child].label).lower())))
            continue
        edge = Edge(variable[parent], role.lower(), variable[child]).forward()
        if edge.parent == edge.child:
            facts.add((edge.parent, ("loop", edge.role)))
        else:
            relations.add(Edge(edge.child, "domain", edge.parent) if edge.role == "mod" else edge)
    return facts, relations


def _climb(mapping: np.ndarray, single: np.ndarray, pairs: np.ndarray) -> int:
    """Swap two variables' images for as long as that gains. Returns the triples matched."""
    parent, parent_image, child, child_image = pairs
    while True:
        parent_fits, child_fits = mapping[parent] == parent_image, mapping[child] == child_image
        worth = single.copy()
        np.add.at(worth, (parent, parent_image), child_fits)
        np.add.at(worth, (child, child_image), parent_fits)
        gains = worth[:, mapping]
        gains -= gains.diagonal().copy()[:, None]
        # A relation between the two swapped variables is otherwise lost twice, or never won.
        crossed = (mapping[parent] == child_image) & (mapping[child] == parent_image)
        np.add.at(gains, (parent, child), (parent_fits & child_fits) | crossed)
        gains = gains + gains.T
        first, second = divmod(int(gains.argmax()), len(gains))
        if gains[first, second] <= 0:
            matched = single[np.arange(len(mapping)), mapping].sum()
            return int(matched + (parent_fits & child_fits).sum())
        mapping[[first, second]] = mapping[[second, first]]
