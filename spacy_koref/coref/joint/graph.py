"""The nodes of a batch, and their vectors."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from ...encoders.discourse import Reading
from ...nn.sequences import by_block, range_sums, take
from ..features.korean.node_pairs import node_traits
from ..features.korean.nodes import Nodes, Setting

_BLOCK_NODES = 512


class Graph:
    """Each Doc's nodes in turn: its speakers, and then those of its places that are in `rows`.

    scope: the one whose mentions' edges are taken.
    """

    def __init__(
        self,
        reading: Reading,
        settings: list[Setting],
        rows: np.ndarray,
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

    def by_node(self, table: Tensor) -> Tensor:
        """From a row for each of `rows` to a row for each node. A speaker's is zeros."""
        return take(torch.cat([table, table.new_zeros(1, *table.shape[1:])]), self.source)

    def node_vectors(self, embed: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
        """`embed(inputs, traits)`. A node's input joins its place's vector, its first token's and
        the mean of its tokens, and a speaker's is zeros.
        """
        reading, tokens = self.reading, self.reading.states.tokens
        traits = reading.index(np.concatenate([node_traits(nodes) for nodes in self.nodes]))

        def read(sources: Tensor, traits: Tensor) -> Tensor:
            is_place = sources < len(self.rows)
            own = sources[is_place].cpu().numpy()
            starts, lengths = self.starts[own], self.lengths[own]
            means = range_sums(tokens, starts, lengths) / reading.index(lengths)[:, None]
            inputs = torch.cat(
                [take(reading.vectors, self.rows[own]), take(tokens, starts), means], 1
            )
            table = inputs.new_zeros(len(sources), inputs.shape[1])
            return embed(table.index_put((is_place,), inputs), traits.long())

        return by_block(read, reading.index(self.source), traits, rows=_BLOCK_NODES)
