"""How each pair of nodes lies in the sentence and in its dependency tree."""

import numpy as np

from ..embedding import Vocabulary
from ..graph import Graph
from ..sentence import Sentence

_STEPS = 4
_GAPS = np.array([-12, -6, -3, -2, -1, 0, 1, 2, 3, 4, 7, 13])
_FARTHEST = 13
_GAP_OF = np.digitize(np.arange(-_FARTHEST, _FARTHEST + 1), _GAPS)


def pair_feature_count(labels: int) -> int:
    return sum(_sizes(labels))


def _sizes(labels: int) -> list[int]:
    gaps = len(_GAPS) + 1
    return [3 * _STEPS**2, gaps, gaps, gaps, 3 * (labels + 1), 3 * (labels + 1)]


def pair_features(sentence: Sentence, graph: Graph, labels: Vocabulary) -> np.ndarray:
    """Rows of one embedding table, (child, parent, 6). The nodes are in the sentence's order."""
    tokens = np.array([node.span[1] - 1 for node in graph.nodes if node.span])
    words = np.array([sentence[token].word for token in tokens.tolist()])
    paths, depths = _paths_to_root(sentence, words.tolist())
    is_above = np.zeros((len(paths), sentence[-1].word + 2), dtype=np.float32)
    is_above[np.arange(len(paths))[:, None], paths] = 1  # padding falls into the last column
    ups = depths[:, None] - (is_above[:, :-1] @ is_above[:, :-1].T).astype(np.int64)
    # The label of the last arc that the child climbs before its path meets the parent's.
    word_labels = np.zeros(sentence[-1].word + 1, dtype=np.int64)
    word_labels[[token.word for token in sentence]] = [labels[token.dep] for token in sentence]
    tops = word_labels[np.take_along_axis(paths, np.maximum(ups - 1, 0), axis=1)]
    tops = np.where(ups > 0, tops + 1, 0)
    steps = np.minimum(ups, _STEPS - 1)
    side = np.sign(_differences(tokens)) + 1
    nodes = np.arange(len(tokens))
    columns = [
        (steps * _STEPS + steps.T) * 3 + side,
        *_GAP_OF.take(_differences(np.array([tokens, words, nodes])) + _FARTHEST, mode="clip"),
        tops * 3 + np.minimum(ups.T, 2),
        tops.T * 3 + np.minimum(ups, 2),
    ]
    return np.stack(columns, axis=2) + np.cumsum([0, *_sizes(len(labels))[:-1]])


def _differences(positions: np.ndarray) -> np.ndarray:
    return positions[..., None, :] - positions[..., None]


def _paths_to_root(sentence: Sentence, words: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Each word and its ancestors, padded with -1, and how many they are."""
    heads = {token.word: token.head for token in sentence}
    paths = []
    for word in words:
        path = [word]
        # A parse of other units than our words may give them a cycle.
        while (word := heads[word]) >= 0 and word not in path:
            path.append(word)
        paths.append(path)
    depths = np.array([len(path) for path in paths])
    longest = int(depths.max())
    return np.array([path + [-1] * (longest - len(path)) for path in paths]), depths
