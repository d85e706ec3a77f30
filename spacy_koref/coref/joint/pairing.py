"""The pairs of a batch, as the linker takes them."""

import numpy as np
from torch import Tensor

from ...nn.linker import OWN_CHOICES, Choices
from ...nn.sequences import as_array, as_index, offsets_of, parts_of, range_sums
from ...words import binned
from ..features.korean.node_pairs import PAIR_CUES, Pairs, pair_nodes
from ..features.korean.nodes import Nodes

_COSINE_EDGES = [-0.9, 0.0, 0.1, 0.2, 0.3, 0.4, 0.55, 0.7, 0.9]
_LIKENESS_ROWS = len(_COSINE_EDGES) + 1
# After the language's cues: how alike two mentions' heads are in meaning, and their whole phrases.
CUE_ROWS = sum(PAIR_CUES.values()) + 2 * _LIKENESS_ROWS
_LIKENESS_OFFSETS = np.array([CUE_ROWS - 2 * _LIKENESS_ROWS, CUE_ROWS - _LIKENESS_ROWS], np.uint8)
_BLOCK_PAIRS = 512  # stays in the processor's cache


class Pairing:
    """`pairs` are each Doc's own. The rest count the nodes of all Docs in turn.

    meanings: each Doc's (tokens, width) vectors of words out of context.
    """

    def __init__(self, nodes: list[Nodes], meanings: list[Tensor]) -> None:
        pairs = [pair_nodes(own) for own in nodes]
        self.node, self.other, cues = pairs[0]
        if len(pairs) > 1:  # one Doc's pairs are not copied: it may be a whole book
            offsets = offsets_of(np.array([own.size for own in nodes]))
            moved = [(p.node + at, p.other + at, p.cues) for p, at in zip(pairs, offsets)]
            self.node, self.other, cues = map(np.concatenate, zip(*moved))
        self.column = OWN_CHOICES + np.arange(len(self.node)) - self.node.searchsorted(self.node)
        self.columns = int(self.column.max(initial=OWN_CHOICES - 1)) + 1
        cues = np.concatenate([cues, self._likeness(nodes, meanings)], axis=1)
        # Each Doc's cues become a view of these, so that they are held once.
        parts = parts_of(cues, [len(own.node) for own in pairs])
        self.pairs = [Pairs(own.node, own.other, part) for own, part in zip(pairs, parts)]
        columns = self.node, self.other, self.column, cues
        self.choices = Choices(*(as_index(column, meanings[0]) for column in columns))

    def _likeness(self, nodes: list[Nodes], meanings: list[Tensor]) -> np.ndarray:
        is_mention = np.concatenate([own.is_mention for own in nodes])
        compared = (is_mention[self.node] & is_mention[self.other]).nonzero()[0]
        units = np.concatenate([*map(_directions, nodes, meanings)])
        cues = np.zeros((len(self.node), 2), dtype=np.uint8)
        for start in range(0, len(compared), _BLOCK_PAIRS):
            block = compared[start : start + _BLOCK_PAIRS]
            cosines = np.einsum("ijk,ijk->ij", units[self.node[block]], units[self.other[block]])
            cues[block] = binned(cosines, _COSINE_EDGES)
        return cues + _LIKENESS_OFFSETS


def _directions(nodes: Nodes, meanings: Tensor) -> np.ndarray:
    """(nodes, 2, width): the unit vectors of each node's head, and of its whole phrase."""
    starts = np.array([nodes.token, nodes.start]).T.ravel()
    lengths = np.array([nodes.token + 1, nodes.end]).T.ravel() - starts
    sums = as_array(range_sums(meanings, starts, lengths).float()).reshape(nodes.size, 2, -1)
    return sums / np.maximum(np.sqrt(np.einsum("ijk,ijk->ij", sums, sums)), 1e-12)[:, :, None]
