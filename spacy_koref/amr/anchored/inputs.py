"""A sentence, its nodes and its gold graph as arrays."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np

from ..graph import Edge, Graph, invert, is_inverse
from ..sentence import Sentence, word_ends
from .aligner import align
from .candidates import Candidates, find_candidates, same_but_for_sense
from .inventory import Inventory, general_role, node_features, wiki_choice
from .lexicon import Lexicon, count_entries, reading_of
from .pairs import pair_features
from .run_features import RUN_FEATURES
from .spelling import Extent


@dataclass
class RunInput:
    length: int
    candidates: Candidates
    extents: np.ndarray  # (runs, 2)
    features: np.ndarray  # (runs, features)


@dataclass
class NodeInput:
    length: int
    tokens: np.ndarray  # (nodes, 3): the first, the last, and the last of its word
    features: np.ndarray  # (nodes, 2)
    pairs: np.ndarray  # (child, parent, features)


@dataclass
class Lesson:
    """A training sentence."""

    runs: RunInput
    nodes: NodeInput | None
    is_gold: np.ndarray  # (candidates,)
    is_empty: np.ndarray  # (tokens,): spells nothing
    sizes: np.ndarray  # (tokens,): of the node that it starts to spell, or 0
    implied: np.ndarray  # (tokens, implied nodes)
    names: np.ndarray  # (names, 3): the run, the type and the wiki choice
    edges: np.ndarray  # (edges, 3): the child, the parent and the role
    root: int


def read_runs(
    inventory: Inventory,
    sentence: Sentence,
    lexicon: Lexicon,
    plausible: list[Extent] | None = None,
) -> RunInput:
    """Where no `plausible` run has a reading, every run is read."""
    candidates = find_candidates(sentence, lexicon, plausible)
    if plausible is not None and not candidates.extents:
        candidates = find_candidates(sentence, lexicon)
    return RunInput(
        length=len(sentence),
        candidates=candidates,
        extents=np.fromiter(chain.from_iterable(candidates.extents), np.int64).reshape(-1, 2),
        features=inventory.run_features.table(candidates.features, RUN_FEATURES),
    )


def read_nodes(
    inventory: Inventory, sentence: Sentence, graph: Graph, implied: list[bool]
) -> NodeInput:
    """The graph has one node or more, in the sentence's order."""
    ends = word_ends(sentence)
    spans = [node.span for node in graph.nodes if node.span]
    features = [node_features(node, flag) for node, flag in zip(graph.nodes, implied)]
    return NodeInput(
        length=len(sentence),
        tokens=np.array([(start, end - 1, ends[end - 1]) for start, end in spans]),
        features=inventory.node_features.table(features, 2),
        pairs=pair_features(sentence, graph, inventory.deps),
    )


@lru_cache(maxsize=20_000)
def make_lesson(inventory: Inventory, sentence: Sentence, gold: Graph, held_out: bool) -> Lesson:
    """With `held_out`, the lexicon lacks what this sentence taught it."""
    graph, implied = align(sentence, gold)
    lexicon = inventory.lexicon
    if held_out:
        lexicon = lexicon.without_entries(count_entries([sentence], [gold]))
    runs = read_runs(inventory, sentence, lexicon)
    is_gold = np.zeros(len(runs.candidates.readings), dtype=bool)
    is_empty = np.ones(len(sentence), dtype=bool)
    sizes = np.zeros(len(sentence), dtype=np.int64)
    marks = np.zeros((len(sentence), len(inventory.implied)), dtype=np.float32)
    names, order = [], []
    for index, node in enumerate(graph.nodes):
        if node.span is None:
            continue
        if index in implied:
            if not (number := inventory.implied[reading_of(node)]):
                continue
            marks[node.span[0], number] = 1
        else:
            is_empty[slice(*node.span)] = False
            sizes[node.span[0]] = node.span[1] - node.span[0]
            if node.span in runs.candidates.extents:
                run = runs.candidates.extents.index(node.span)
                is_gold[_gold_candidates(runs.candidates, run, reading_of(node))] = True
                if node.name:
                    names.append((run, inventory.types[node.label], wiki_choice(node)))
        order.append((node.span[1], index in implied, reading_of(node), index))
    kept = [entry[-1] for entry in sorted(order)]
    graph = _bridge(graph, set(kept)).keep(kept)
    flags = [index in implied for index in kept]
    return Lesson(
        runs=runs,
        nodes=read_nodes(inventory, sentence, graph, flags) if kept else None,
        is_gold=is_gold,
        is_empty=is_empty,
        sizes=sizes,
        implied=marks,
        names=np.array(names, dtype=np.int64).reshape(-1, 3),
        edges=_numbered_edges(graph, inventory.roles),
        root=graph.root,
    )


def _gold_candidates(candidates: Candidates, run: int, reading: str) -> list[int]:
    """The right reading of a run; failing that its other senses, and failing those, any."""
    options = np.flatnonzero(candidates.runs == run).tolist()
    readings = candidates.readings
    exact = [i for i in options if readings[i] == reading]
    return exact or [i for i in options if same_but_for_sense(readings[i], reading)] or options


def _bridge(graph: Graph, kept: set[int]) -> Graph:
    """Let the first child of a node that is not learnt take its place."""
    edges, root = list(graph.edges), graph.root
    for index in reversed(range(len(graph.nodes))):
        if index in kept:
            continue
        heirs = [edge.child for edge in edges if edge.parent == index and edge.child in kept]
        if heirs := [heir for heir in heirs if not graph.nodes[heir].is_constant]:
            edges = [Edge(a, role, heirs[0] if b == index else b) for a, role, b in edges]
            root = heirs[0] if root == index else root
    return Graph(graph.nodes, tuple(edges), root)


def _numbered_edges(graph: Graph, roles: list[str]) -> np.ndarray:
    rows = []
    for edge in graph.edges:
        role = general_role(edge.forward().role)
        role = invert(role) if is_inverse(edge.role) else role
        if role in roles and edge.parent != edge.child:
            rows.append((edge.child, edge.parent, roles.index(role)))
    return np.array(rows, dtype=np.int64).reshape(-1, 3)
