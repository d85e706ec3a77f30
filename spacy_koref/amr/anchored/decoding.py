"""From probabilities to the nodes and edges that are expected to match the most triples."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..graph import Edge, Graph, Node
from ..sentence import NAME_LABELS, Sentence, entity_spans, words_of
from .candidates import NAME_RULE, Candidates
from .inventory import Inventory, unknown_wiki
from .lexicon import CONSTANT, NAME
from .spelling import Extent

# A name brings about five triples where a concept brings two, so it is worth a longer shot.
_NAME_WEIGHT = 1.5
_LEAST_GAIN = 1e-3
_OPERANDS = ("op", "snt")
_SINGLE_ROLES = ("ARG", "op1", "unit", "quant", "value", "year", "month", "day", "polarity")


class _Placed(NamedTuple):
    end: int
    is_implied: bool
    reading: str
    node: Node


def choose_runs(extents: list[Extent], gains: np.ndarray, length: int) -> list[int]:
    """The runs with the greatest total gain that do not overlap."""
    ending: dict[int, list[int]] = defaultdict(list)
    for run in np.flatnonzero(gains > 0).tolist():
        ending[extents[run][1]].append(run)
    best: list[tuple[float, list[int]]] = [(0.0, [])]
    for end in range(1, length + 1):
        best.append(best[-1])
        for run in ending.get(end, ()):
            total, chosen = best[extents[run][0]]
            best[-1] = max(best[-1], (total + float(gains[run]), [*chosen, run]))
    return best[-1][1]


def keep_whole(names: set[Extent], extents: list[Extent], gains: np.ndarray) -> np.ndarray:
    """Gains by which each name is chosen, alone or in a longer run, and no run cuts one."""
    if not (names := names.intersection(extents)):
        return gains
    inside = {edge for start, end in names for edge in range(start + 1, end)}
    is_name = [extent in names for extent in extents]
    cuts = [start in inside or end in inside for start, end in extents]
    return np.where(cuts, 0.0, np.where(is_name, np.maximum(gains, _LEAST_GAIN), gains))


def choose_nodes(
    inventory: Inventory,
    sentence: Sentence,
    candidates: Candidates,
    probabilities: list[np.ndarray],
    threshold: float,
) -> tuple[Graph, list[bool]]:
    """A graph with no edges, in the sentence's order, and which of its nodes are implied."""
    readings, implied, types, wiki = probabilities
    readings = readings * np.where(candidates.rules == NAME_RULE, _NAME_WEIGHT, 1)
    lexicon = inventory.lexicon
    firsts = np.searchsorted(candidates.runs, np.arange(len(candidates.extents) + 1)).tolist()
    totals = np.bincount(candidates.runs, readings, minlength=len(candidates.extents))
    names = {span for span, label in entity_spans(sentence).items() if label in NAME_LABELS}
    gains = keep_whole(names, candidates.extents, totals - threshold)
    runs = choose_runs(candidates.extents, gains, len(sentence))
    found = []
    for run in runs or np.argsort(-totals)[:1].tolist():
        span, stem = candidates.extents[run], candidates.stems[run]
        reading = candidates.readings[
            firsts[run] + readings[firsts[run] : firsts[run + 1]].argmax()
        ]
        # The tagger also marks 경찰 and 정부, which the corpus reads as concepts.
        if span in names and reading not in lexicon.get("readings", stem):
            reading = NAME
        node = _node(reading, span)
        if reading == NAME:
            name = words_of(sentence[slice(*span)])
            kind = (
                inventory.types.strings[1 + types[run, 1:].argmax()] if types.shape[1] > 1 else ""
            )
            node = Node(
                lexicon.commonest("types", stem) or kind or "thing",
                name=name,
                wiki=lexicon.commonest("wiki", stem) or unknown_wiki(wiki[run].argmax()),
                span=span,
            )
        found.append(_Placed(span[1], False, reading, node))
    for token, number in np.argwhere(implied[:, 1:] > threshold).tolist():
        reading = inventory.implied.strings[number + 1]
        found.append(_Placed(token + 1, True, reading, _node(reading, (token, token + 1))))
    found.sort(key=lambda entry: (entry.end, entry.is_implied, entry.reading))
    return Graph(tuple(entry.node for entry in found)), [entry.is_implied for entry in found]


def _node(reading: str, span: Extent) -> Node:
    return Node(reading.removeprefix(CONSTANT), reading.startswith(CONSTANT), span=span)


def choose_edges(
    graph: Graph,
    pairs: np.ndarray,
    probabilities: list[np.ndarray],
    roles: list[str],
    threshold: float,
) -> Graph:
    """A spanning tree of the likeliest triples, and any other triple above `threshold`.

    `pairs` are the (child, parent) that may be linked, and `probabilities` have a row for each: of
    the first parent, of a link, and of each role. A role and its inverse are one triple, so the
    tree has no direction until it is rooted.
    """
    count, half = len(graph.nodes), len(roles) // 2
    labels = probabilities[2]
    parents, links = squares = np.zeros((2, count, count), dtype=np.float32)
    squares[:, pairs[:, 0], pairs[:, 1]] = probabilities[:2]
    is_constant = np.array([node.is_constant for node in graph.nodes])
    root = int(np.where(is_constant, -1, parents.diagonal() + links.diagonal()).argmax())
    rows = np.full((count, count), -1)
    rows[pairs[:, 0], pairs[:, 1]] = np.arange(len(pairs))
    is_open = (rows >= 0) | (rows.T >= 0)
    is_open[:, is_constant] = is_open[np.diag_indices(count)] = False
    # A pair that is listed one way only reads some row for the other, and weighs it by 0.
    forward, inverse = labels[rows[is_open], :half], labels[rows.T[is_open], half:]

    def weighed(weights: np.ndarray) -> np.ndarray:
        return forward * weights[is_open][:, None] + inverse * weights.T[is_open][:, None]

    triples = weighed((parents + links) / 2)
    # Weak triples matter only to keep the graph connected, and a pair's best is enough for that.
    worthy = (triples > 0.02) | (triples == triples.max(axis=1, keepdims=True))
    order = np.argsort(-triples[worthy], kind="stable")
    places, numbers = (each[order] for each in np.nonzero(worthy))
    is_certain = weighed(links)[places, numbers] > threshold
    options = zip(np.argwhere(is_open)[places].tolist(), numbers.tolist(), is_certain.tolist())
    part = list(range(count))
    edges, linked, filled, children = [], set(), set(), set()
    for (child, parent), number, certain in options:
        if part[child] == part[parent] and not certain:
            continue
        role, pair = roles[number], frozenset((child, parent))
        if pair in linked or (parent, role) in filled or (is_constant[child] and child in children):
            continue
        is_written_forward = is_constant[child] or parents[child, parent] >= parents[parent, child]
        edges.append((Edge(parent, role, child), is_written_forward))
        linked.add(pair)
        children.add(child)
        if role.startswith(_SINGLE_ROLES):
            filled.add((parent, role))
        joined, joining = part[parent], part[child]
        part = [joined if member == joining else member for member in part]
    edges.sort(key=lambda entry: entry[0].child)
    numbered = _number_operands([edge for edge, _ in edges])
    written = (edge if entry[1] else edge.reversed() for edge, entry in zip(numbered, edges))
    return Graph(graph.nodes, tuple(written), root)


def _number_operands(edges: list[Edge]) -> list[Edge]:
    """Count a node's operands from 1, in order. A lone one may stay :op2, as after 그리고."""
    groups = defaultdict(list)
    for position, edge in enumerate(edges):
        if (stem := edge.role.rstrip("12")) in _OPERANDS:
            groups[edge.parent, stem].append(position)
    numbered = list(edges)
    for (_, stem), positions in groups.items():
        if len(positions) > 1:
            for number, position in enumerate(positions, 1):
                numbered[position] = edges[position]._replace(role=f"{stem}{number}")
    return numbered
