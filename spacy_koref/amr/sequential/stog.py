"""STOG (Zhang et al. 2019): a pointer-generator writes the nodes of a tree, and a biaffine parser
links them. A re-entrant node is written again, as a copy of an earlier one.
"""

from functools import partial

import numpy as np
import torch
from spacy.util import registry
from torch import Tensor, nn

from ...glue.model import TaskModel, Tok2Vec
from ...glue.shim import Precision
from ...nn.biaffine import Biaffine
from ...nn.recurrent import BiRNN
from ...nn.sequences import dropout
from ...nn.transformer import Attention
from ..network import amr_model
from .generator import Decisions, NodeGenerator, causal_bias, padded
from .inventory import Inventory, learn_inventory
from .layers import HIDDEN, History, Memory


@registry.architectures("spacy_koref.STOG.v1")
def build_stog(
    tok2vec: Tok2Vec,
    width: int = 160,
    depth: int = 1,
    beam_width: int = 1,
    coverage_weight: float = 0.3,
    dropout: float = 0.3,
    precision: Precision = "float32",
) -> TaskModel:
    if min(depth, beam_width) < 1:
        raise ValueError("STOG's depth and beam_width must be 1 or more.")
    factory = partial(
        STOG,
        width=width,
        depth=depth,
        beam_width=beam_width,
        coverage_weight=coverage_weight,
        dropout=dropout,
    )
    return amr_model("stog", tok2vec, factory, learn_inventory, precision)


class STOG(NodeGenerator):
    def __init__(
        self,
        *,
        input_width: int,
        sets: dict[str, list[str]],
        lexicon: dict[str, dict[str, str]],
        width: int,
        depth: int,
        beam_width: int,
        coverage_weight: float,
        dropout: float,
    ) -> None:
        inventory = Inventory(sets, lexicon)
        super().__init__(
            inventory, input_width, width, repeats=True, beam_width=beam_width, dropout=dropout
        )
        self.encoder = BiRNN(width, width, depth=depth, dropout=dropout)
        self.start = nn.Linear(width, width)
        self.decoder = nn.LSTM(width, width, depth, batch_first=True)
        self.glance, self.source = Attention(width, 4), Attention(width, 1)
        self.norm = nn.LayerNorm(width)
        self.attentional = nn.Linear(2 * width, width)
        self.repeat = Biaffine(width)
        self.node = nn.Linear(2 * width, width)
        self.arc_sides = nn.Linear(width, 2 * width)
        self.arcs = Biaffine(width)
        self.coverage_weight = coverage_weight

    def contextualize(
        self, tokens: Tensor, lengths: np.ndarray, bias: Tensor
    ) -> tuple[Tensor, Tensor]:
        states = padded(tokens + self.encoder(tokens, lengths), lengths)
        return states, self.start((states + bias.transpose(1, 2)).amax(dim=1) / 2).tanh()

    def decide(self, memory: Memory, history: History, *, only_last: bool) -> Decisions:
        inputs = history.embedded
        start = memory.summary.expand(self.decoder.num_layers, -1, -1).contiguous()
        hidden = self._drop(self.decoder(inputs, (start, torch.zeros_like(start)))[0])
        # In place of input feeding, which would run the decoder a step at a time in training.
        glanced, _ = self.glance(hidden + inputs, self.glance.remember(memory.states), history.bias)
        queries = self.norm(hidden + self._drop(glanced))
        read, weights = self.source(queries, self.source.remember(memory.states), history.bias)
        states = self._drop(self.attentional(torch.cat([queries, read], dim=2)).tanh())
        # Step t is known at position t + 1, and only earlier steps may be repeated or be parents.
        nodes = self._drop(self.node(torch.cat([states[:, :-1], (hidden + inputs)[:, 1:]], dim=2)))
        before = causal_bias(inputs.shape[1], inputs)[:, :, 1:]
        earlier = (self.repeat(states, nodes) + before).softmax(dim=2) * (before > HIDDEN)
        children, parents = self.arc_sides(nodes).relu().chunk(2, dim=2)
        arcs = (self.arcs(children, parents) + before[:, :-1]).softmax(dim=2)
        return Decisions(states, weights[:, 0], earlier, arcs, nodes, nodes)

    def arc_loss(self, decisions: Decisions, is_arc: Tensor, is_step: Tensor) -> Tensor:
        """With the coverage loss, which discourages attending to a morpheme twice."""
        attention = decisions.attention
        overlap = torch.minimum(attention, attention.cumsum(dim=1) - attention)[is_step].sum()
        return -(decisions.arcs[is_arc] + 1e-20).log().sum() + self.coverage_weight * overlap

    def _drop(self, states: Tensor) -> Tensor:
        return dropout(states, self.dropout, self.training)
