"""The best tree with one root, from arc scores."""

import numpy as np


def best_trees(scores: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """scores[sentence, dependent, head], where a root is its own head and padding is -inf."""
    heads = scores.argmax(axis=2)
    steps = np.arange(heads.shape[1])
    real = steps < lengths[:, None]
    heads = np.where(real, heads, 0)
    top = heads
    for _ in range(len(steps).bit_length()):
        top = np.take_along_axis(top, top, axis=1)
    # Most sentences' best heads already form a tree: every word climbs to the same root.
    rooted = np.take_along_axis(heads, top[:, :1], axis=1) == top[:, :1]
    for sentence in np.flatnonzero(~(rooted & (top == top[:, :1])).all(axis=1)):
        length = lengths[sentence]
        heads[sentence, :length] = _best_tree(scores[sentence, :length, :length])
    return heads


def _best_tree(scores: np.ndarray) -> np.ndarray:
    size = len(scores)
    finite = np.maximum(scores.astype(np.float64), -1e6)
    graph = np.full((size + 1, size + 1), -np.inf)
    graph[1:, 1:] = finite
    # A second root costs more than any choice of other arcs can gain.
    graph[1:, 0] = finite.diagonal() - (np.ptp(finite) + 1) * size
    np.fill_diagonal(graph, -np.inf)
    heads = _chu_liu_edmonds(graph)[1:] - 1
    return np.where(heads < 0, np.arange(size), heads)


def _chu_liu_edmonds(graph: np.ndarray) -> np.ndarray:
    """The maximum arborescence from node 0 of graph[dependent, head]."""
    heads = graph.argmax(axis=1)
    cycle = _find_cycle(heads.tolist())
    if not cycle:
        return heads
    rest = np.array([node for node in range(len(graph)) if node not in cycle])
    leaving = graph[cycle][:, rest] - graph[cycle, heads[cycle]][:, None]
    entering = graph[rest][:, cycle]
    contracted = np.full((len(rest) + 1, len(rest) + 1), -np.inf)
    contracted[:-1, :-1] = graph[rest][:, rest]
    contracted[-1, :-1] = leaving.max(axis=0)
    contracted[:-1, -1] = entering.max(axis=1)
    inner = _chu_liu_edmonds(contracted)
    into_cycle = np.array(cycle)[entering.argmax(axis=1)]
    heads[rest] = np.where(inner[:-1] == len(rest), into_cycle, np.append(rest, 0)[inner[:-1]])
    heads[cycle[leaving[:, inner[-1]].argmax()]] = rest[inner[-1]]
    return heads


def _find_cycle(heads: list[int]) -> list[int]:
    settled = {0}
    for node in range(1, len(heads)):
        path: list[int] = []
        while node not in settled and node not in path:
            path.append(node)
            node = heads[node]
        if node in path:
            return path[path.index(node) :]
        settled.update(path)
    return []
