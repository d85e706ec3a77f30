"""Graph-sequence iterative inference (Cai and Lam 2020; for Korean, Min et al. 2020).

Each new node is decided in several rounds, which attend in turn to the graph so far and to the
sentence. The last attention to the graph gives its edges, and the last to the sentence its concept.
"""

from functools import partial

import numpy as np
import torch
from spacy.util import registry
from torch import Tensor, nn

from ...glue.model import TaskModel, Tok2Vec
from ...glue.shim import Precision
from ...nn.transformer import Attention, FeedForward, TransformerLayer, sinusoids
from ..network import amr_model
from .generator import Decisions, NodeGenerator, causal_bias, padded
from .inventory import Inventory, learn_inventory
from .layers import History, Memory


@registry.architectures("spacy_koref.IterativeAMR.v1")
def build_iterative_amr(
    tok2vec: Tok2Vec,
    rounds: int = 4,
    width: int = 128,
    hidden_width: int = 256,
    depth: int = 1,
    heads: int = 8,
    beam_width: int = 1,
    dropout: float = 0.2,
    precision: Precision = "float32",
) -> TaskModel:
    """`rounds` is the paper's N, and `depth` the layers of each of the two encoders."""
    if min(rounds, depth, heads, beam_width) < 1:
        raise ValueError("rounds, depth, heads and beam_width must be 1 or more.")
    factory = partial(
        IterativeParser,
        rounds=rounds,
        width=width,
        hidden_width=hidden_width,
        depth=depth,
        heads=heads,
        beam_width=beam_width,
        dropout=dropout,
    )
    return amr_model("iterative_amr", tok2vec, factory, learn_inventory, precision)


class IterativeParser(NodeGenerator):
    def __init__(
        self,
        *,
        input_width: int,
        sets: dict[str, list[str]],
        lexicon: dict[str, dict[str, str]],
        rounds: int,
        width: int,
        hidden_width: int,
        depth: int,
        heads: int,
        beam_width: int,
        dropout: float,
    ) -> None:
        inventory = Inventory(sets, lexicon)
        super().__init__(
            inventory, input_width, width, repeats=False, beam_width=beam_width, dropout=dropout
        )
        layer = partial(TransformerLayer, width, hidden_width, heads=heads, dropout=dropout / 2)
        self.opening = nn.Parameter(torch.randn(width))
        self.sentence_encoder = nn.ModuleList(layer(reads_source=False) for _ in range(depth))
        self.graph_encoder = nn.ModuleList(layer(reads_source=True) for _ in range(depth))
        self.relation_solver = Attention(width, heads)
        self.concept_solver = Attention(width, 1)
        self.after_graph = FeedForward(width, hidden_width, dropout / 2)
        self.after_sentence = FeedForward(width, hidden_width, dropout / 2)
        self.rounds = rounds

    def contextualize(
        self, tokens: Tensor, lengths: np.ndarray, bias: Tensor
    ) -> tuple[Tensor, Tensor]:
        opening = self.opening.expand(len(lengths), 1, -1)
        states = torch.cat([opening, padded(tokens, lengths)], dim=1)
        states = states + sinusoids(states.shape[1], states)
        for layer in self.sentence_encoder:
            states = layer(states, nn.functional.pad(bias, (1, 0)))
        return states[:, 1:], states[:, 0]

    def decide(self, memory: Memory, history: History, *, only_last: bool) -> Decisions:
        positions = history.embedded.shape[1]
        graph = history.embedded + sinusoids(positions, history.embedded)
        graph_bias, sentence_bias = causal_bias(positions, graph), history.bias
        for layer in self.graph_encoder:
            graph = layer(graph, graph_bias, (memory.states, sentence_bias))
        wanted = slice(-1 if only_last else 0, None)
        graph_bias, sentence_bias = graph_bias[:, wanted], sentence_bias[:, wanted]
        nodes = self.relation_solver.remember(graph)
        morphemes = self.concept_solver.remember(memory.states)
        states = memory.summary[:, None].expand_as(graph[:, wanted])
        for _ in range(self.rounds):
            read, relations = self.relation_solver(states, nodes, graph_bias)
            states = self.after_graph(states, read)
            read, attention = self.concept_solver(states, morphemes, sentence_bias)
            states = self.after_sentence(states, read)
        # Each head may pick a parent, or the empty graph at position 0 to pick none.
        arcs = relations.amax(dim=1)[:, :-1, 1:]
        return Decisions(states, attention[:, 0], None, arcs, states[:, :-1], graph[:, 1:])

    def arc_loss(self, decisions: Decisions, is_arc: Tensor, is_step: Tensor) -> Tensor:
        likelihood = torch.where(is_arc, decisions.arcs, 1 - decisions.arcs)[is_step[:, 1:]]
        return -(likelihood + 1e-6).log().sum()
