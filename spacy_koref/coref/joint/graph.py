"""The nodes of a batch, and their vectors."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from ...encoders.discourse import Reading
from ...nn.sequences import as_array, by_block, range_sums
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
        self.starts = self.edges.starts[:, scope]
        self.nodes: list[Nodes] = []
        sources = []
        cuts = [*rows.searchsorted(reading.place_offsets).tolist(), len(rows)]
        for number, (setting, (first, stop)) in enumerate(zip(settings, pairwise(cuts))):
            places = setting.survey.places.select(rows[first:stop] - reading.place_offsets[number])
            starts = self.starts[first:stop] - reading.token_offsets[number]
            self.nodes.append(Nodes(setting, places, starts))
            sources += [len(rows)] * len(setting.speakers) + [*range(first, stop)]
        self.source = np.array(sources)  # among `rows`, and past their end for a speaker
        self.is_speaker = self.source == len(rows)

    def by_node(self, table: np.ndarray, for_speakers: int = 0) -> np.ndarray:
        """From a row for each of `rows` to a row for each node."""
        last = np.full((1, *table.shape[1:]), for_speakers, table.dtype)
        return np.concatenate([table, last])[self.source]

    def node_vectors(self, embed: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
        """`embed(inputs, traits)`. A node's input joins its place's vector, its first token's and
        the mean of its tokens, and a speaker's is zeros.
        """
        reading = self.reading
        traits = np.concatenate([node_traits(nodes) for nodes in self.nodes])
        lengths = reading.places.end[self.rows] - self.starts
        extents = self.by_node(np.array([self.rows, self.starts, lengths]).T)

        def read(extents: Tensor, traits: Tensor) -> Tensor:
            rows, starts, lengths = as_array(extents).T
            ones, divisors = np.minimum(lengths, 1), np.maximum(lengths[:, None], 1, dtype="f")
            parts = [
                range_sums(reading.vectors, rows, ones),
                range_sums(reading.tokens, starts, ones),
                range_sums(reading.tokens, starts, lengths) / reading.index(divisors),
            ]
            return embed(torch.cat(parts, dim=1), traits)

        return by_block(read, reading.index(extents), reading.index(traits), rows=_BLOCK_NODES)
