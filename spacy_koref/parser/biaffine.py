"""A biaffine parser (Dozat and Manning 2017) over a BiLSTM of words."""

from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from spacy.util import registry
from torch import Tensor, nn

from ..glue.model import TaskModel, Tok2Vec, task_model
from ..glue.shim import Precision
from ..nn.biaffine import Biaffine
from ..nn.linear import Linear
from ..nn.recurrent import BiRNN
from ..nn.sequences import as_index, dropout, take
from .layout import Words
from .network import ArcNetwork

_FARTHEST = 12


@registry.architectures("spacy_koref.BiaffineParser.v1")
def build_biaffine_parser(
    tok2vec: Tok2Vec,
    width: int = 256,
    depth: int = 2,
    arc_width: int = 160,
    label_width: int = 128,
    dropout: float = 0.33,
    precision: Precision = "auto",
) -> TaskModel:
    factory = partial(
        BiaffineParser,
        width=width,
        depth=depth,
        arc_width=arc_width,
        label_width=label_width,
        dropout=dropout,
    )
    return task_model("biaffine_parser", tok2vec, factory, precision)


class WordRoles(NamedTuple):
    """Each word as a dependent and as a head, for arcs and for labels: (words, width) each."""

    arc_dependent: Tensor
    arc_head: Tensor
    label_dependent: Tensor
    label_head: Tensor


class BiaffineParser(ArcNetwork[WordRoles]):
    """A word is its first and its last morpheme. Each dependent also scores the arc's length."""

    def __init__(
        self,
        *,
        input_width: int,
        labels: int,
        head_final: bool,
        width: int,
        depth: int,
        arc_width: int,
        label_width: int,
        dropout: float,
    ) -> None:
        super().__init__(head_final=head_final)
        self.word = Linear(2 * input_width, width)
        self.norm = nn.LayerNorm(width)
        self.context = BiRNN(width, width, depth=depth, dropout=dropout)
        self.role_widths = [arc_width, arc_width, label_width, label_width]
        self.roles = Linear(width, sum(self.role_widths))
        self.arcs = Biaffine(arc_width)
        self.distances = Linear(arc_width, 2 * _FARTHEST + 1)
        self.labels = Linear(3 * label_width, labels)
        self.dropout = dropout

    def encode(self, tokens: Tensor, words: Words) -> WordRoles:
        edges = np.array([words.starts, words.last_letters]).T
        return self(tokens, as_index(edges, tokens), torch.from_numpy(words.lengths))

    def forward(self, tokens: Tensor, edges: Tensor, lengths: Tensor) -> WordRoles:
        """edges: each word's first and last token. lengths: the words in each sentence."""
        inputs = self.norm(self.word(self._drop(take(tokens, edges).flatten(1))))
        states = torch.add(self.context(inputs, lengths), inputs, alpha=1 / 4)
        roles = nn.functional.leaky_relu(self.roles(self._drop(states)), 0.1)
        return WordRoles(*self._drop(roles).split_with_sizes(self.role_widths, dim=1))

    def _drop(self, inputs: Tensor) -> Tensor:
        return dropout(inputs, self.dropout, self.training)

    def score_arcs(self, states: WordRoles, rows: np.ndarray) -> Tensor:
        dependents, heads = take(states.arc_dependent, rows), take(states.arc_head, rows)
        steps = np.arange(rows.shape[1])
        distance = np.minimum(np.maximum(steps - steps[:, None] + _FARTHEST, 0), 2 * _FARTHEST)
        columns = as_index(distance[None].repeat(len(rows), axis=0), heads)
        return self.arcs(dependents, heads) + self.distances(dependents).float().gather(2, columns)

    def score_labels(self, states: WordRoles, heads: np.ndarray) -> Tensor:
        dependent, head = states.label_dependent, take(states.label_head, heads)
        return self.labels(torch.cat([dependent, head, dependent * head], dim=1))
