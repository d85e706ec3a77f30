"""The nodes and pairs of a batch, as the linker takes them."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from ...encoders.discourse import Reading
from ...nn.linker import OWN_CHOICES, Choices
from ...nn.sequences import offsets_of, take
from ..features.korean.node_pairs import PAIR_CUES, node_traits, pair_nodes
from ..features.korean.nodes import Nodes, Setting

_COSINE_EDGES = [-0.9, 0.0, 0.1, 0.2, 0.3, 0.4, 0.55, 0.7, 0.9]
_LIKENESS_ROWS = len(_COSINE_EDGES) + 1
# After the language's cues: how alike two mentions' heads are in meaning, and their whole phrases.
CUE_ROWS = sum(PAIR_CUES.values()) + 2 * _LIKENESS_ROWS
_BLOCK_PAIRS = 4096


class Graph:
    """Each Doc's nodes in turn: its speakers, and then those of its places that are in `rows`.

    meanings: (tokens, width) vectors of words out of context.
    scope: the one whose mentions' edges are taken.
    """

    def __init__(
        self,
        reading: Reading,
        settings: list[Setting],
        rows: np.ndarray,
        meanings: Tensor,
        scope: int,
    ) -> None:
        self.reading, self.rows, self.edges = reading, rows, reading.edges(rows)
        self.starts = reading.starts(rows, self.edges.starts[:, :, scope])
        self.lengths = reading.places.end[rows] - self.starts
        self.nodes: list[Nodes] = []
        sources = []
        by_doc = np.split(np.arange(len(rows)), rows.searchsorted(reading.place_offsets[1:]))
        for number, (setting, own) in enumerate(zip(settings, by_doc)):
            places = setting.survey.places.select(rows[own] - reading.place_offsets[number])
            starts = self.starts[own] - reading.token_offsets[number]
            self.nodes.append(Nodes(setting, places, starts))
            sources += [np.full(len(setting.speakers), len(rows)), own]
        self.source = np.concatenate(sources)  # among `rows`, and past their end for a speaker
        self.is_speaker = self.source == len(rows)
        self.pairs = [pair_nodes(nodes) for nodes in self.nodes]
        offsets = offsets_of(np.array([nodes.size for nodes in self.nodes]))
        self.node, self.other, own_cues = self.pairs[0]
        if len(self.pairs) > 1:  # one Doc's pairs are not copied: it may be a whole book
            moved = [(p.node + at, p.other + at, p.cues) for p, at in zip(self.pairs, offsets)]
            self.node, self.other, own_cues = map(np.concatenate, zip(*moved))
        self.column = OWN_CHOICES + np.arange(len(self.node)) - self.node.searchsorted(self.node)
        cues = np.hstack([own_cues, self._likeness(meanings)])
        self.choices = Choices(*map(reading.index, (self.node, self.other, self.column, cues)))

    def by_node(self, table: Tensor) -> Tensor:
        """From a row for each of `rows` to a row for each node. A speaker's is zeros."""
        return take(torch.cat([table, table.new_zeros(1, *table.shape[1:])]), self.source)

    def node_inputs(self) -> list[Tensor]:
        """Each node's place, its first token, the mean of its tokens, and its traits."""
        reading, tokens = self.reading, self.reading.states.tokens
        means = self._summed(tokens) / reading.index(self.lengths)[:, None]
        parts = take(reading.vectors, self.rows), take(tokens, self.starts), means
        traits = np.concatenate([node_traits(nodes) for nodes in self.nodes])
        return [*map(self.by_node, parts), reading.index(traits).long()]

    def _summed(self, tokens: Tensor) -> Tensor:
        owners = np.repeat(np.arange(len(self.rows)), self.lengths)
        within = np.arange(len(owners)) + (self.starts - offsets_of(self.lengths))[owners]
        zeros = tokens.new_zeros(len(self.rows), tokens.shape[1])
        return zeros.index_add(0, self.reading.index(owners), take(tokens, within))

    def _likeness(self, meanings: Tensor) -> np.ndarray:
        is_mention = np.concatenate([nodes.is_mention for nodes in self.nodes])
        compared = np.flatnonzero(is_mention[self.node] & is_mention[self.other])
        cues = np.zeros((len(self.node), 2), dtype=np.int16)
        heads = take(meanings, self.starts + self.lengths - 1)
        for kind, table in enumerate((heads, self._summed(meanings))):
            units = normalize(table.float(), dim=1).cpu().numpy()
            for block in np.split(compared, range(_BLOCK_PAIRS, len(compared), _BLOCK_PAIRS)):
                one, two = (units[self.source[side[block]]] for side in (self.node, self.other))
                cues[block, kind] = np.digitize(np.einsum("ij,ij->i", one, two), _COSINE_EDGES)
            cues[:, kind] += sum(PAIR_CUES.values()) + kind * _LIKENESS_ROWS
        return cues
