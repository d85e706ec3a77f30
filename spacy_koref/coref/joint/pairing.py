"""The pairs of a batch, as the linker takes them."""

import numpy as np
from torch import Tensor
from torch.nn.functional import normalize

from ...nn.linker import OWN_CHOICES, Choices
from ...nn.sequences import as_index, joined, offsets_of, range_sums, take
from ..features.korean.node_pairs import PAIR_CUES, pair_nodes
from ..features.korean.nodes import Nodes

_COSINE_EDGES = [-0.9, 0.0, 0.1, 0.2, 0.3, 0.4, 0.55, 0.7, 0.9]
_LIKENESS_ROWS = len(_COSINE_EDGES) + 1
# After the language's cues: how alike two mentions' heads are in meaning, and their whole phrases.
CUE_ROWS = sum(PAIR_CUES.values()) + 2 * _LIKENESS_ROWS
_BLOCK_PAIRS = 1024  # stays in the processor's cache


class Pairing:
    """`pairs` are each Doc's own. The rest count the nodes of all Docs in turn.

    meanings: each Doc's (tokens, width) vectors of words out of context.
    """

    def __init__(self, nodes: list[Nodes], meanings: list[Tensor]) -> None:
        pairs = [pair_nodes(own) for own in nodes]
        offsets = offsets_of(np.array([own.size for own in nodes]))
        self.node, self.other, cues = pairs[0]
        if len(pairs) > 1:  # one Doc's pairs are not copied: it may be a whole book
            moved = [(p.node + at, p.other + at, p.cues) for p, at in zip(pairs, offsets)]
            self.node, self.other, cues = map(np.concatenate, zip(*moved))
        self.column = OWN_CHOICES + np.arange(len(self.node)) - self.node.searchsorted(self.node)
        cues = np.hstack([cues, self._likeness(nodes, meanings)])
        # Each Doc's cues become a view of these, so that they are held once.
        parts = np.split(cues, np.cumsum([len(own.node) for own in pairs])[:-1])
        self.pairs = [own._replace(cues=part) for own, part in zip(pairs, parts)]
        columns = self.node, self.other, self.column, cues
        self.choices = Choices(*(as_index(column, meanings[0]) for column in columns))

    def _likeness(self, nodes: list[Nodes], meanings: list[Tensor]) -> np.ndarray:
        is_mention = np.concatenate([own.is_mention for own in nodes])
        compared = np.flatnonzero(is_mention[self.node] & is_mention[self.other])
        cues = np.zeros((len(self.node), 2), dtype=np.uint8)
        heads = [take(table, own.token) for own, table in zip(nodes, meanings)]
        phrases = [range_sums(t, own.start, own.end - own.start) for own, t in zip(nodes, meanings)]
        for kind, tables in enumerate((heads, phrases)):
            units = normalize(joined(tables).float(), dim=1).cpu().numpy()
            for start in range(0, len(compared), _BLOCK_PAIRS):
                block = compared[start : start + _BLOCK_PAIRS]
                one, two = units[self.node[block]], units[self.other[block]]
                cues[block, kind] = np.digitize(np.einsum("ij,ij->i", one, two), _COSINE_EDGES)
            cues[:, kind] += sum(PAIR_CUES.values()) + kind * _LIKENESS_ROWS
        return cues
