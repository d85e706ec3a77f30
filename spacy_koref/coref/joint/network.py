"""Finds the places that refer to someone, and lets each choose an earlier one, or none."""

from functools import partial
from typing import NamedTuple

import numpy as np
from spacy.util import registry
from torch import Tensor, nn

from ...annotation.references import ENTITY_TYPES
from ...encoders.discourse import UNKNOWN, Reading
from ...glue.model import TaskModel, Tok2Vec, task_model
from ...glue.shim import Precision
from ...nn.linear import Linear
from ...nn.linker import NOT_A_REFERENCE, Linker
from ...nn.mention_finder import MentionFinder
from ...nn.network import Network
from ...nn.sequences import as_array, bag_sums, parts_of
from ..features.korean.node_pairs import TRAITS, Pairs
from ..features.korean.nodes import Nodes, Setting
from .gold import Gold
from .graph import Graph
from .losses import link_loss, name_loss, type_loss
from .pairing import CUE_ROWS, Pairing

_LEAST_LIKELY = 0.04  # a place below this is not linked
_MOST_PLACES = 0.3  # for each token, while the finder is still learning
_SIDE_WEIGHT = 0.3


@registry.architectures("spacy_koref.JointResolver.v1")
def build_joint_resolver(
    tok2vec: Tok2Vec,
    width: int = 256,
    depth: int = 2,
    pair_width: int = 96,
    rounds: int = 2,
    meaning_width: int = 96,
    dropout: float = 0.25,
    precision: Precision = "auto",
) -> TaskModel:
    """Korean chains, dropped subjects and the speakers of quotations, from one network.

    width, depth: of the BiLSTM that reads the document a word at a time.
    pair_width: of the hidden layer that scores a pair.
    rounds: how often pairs are scored. A later round knows the entities that the last one found.
    meaning_width: how many of the encoder's last columns are compared to tell that two mentions
        mean much the same, as 어선 and 배 do: `MorphemeEncoder`'s `passed_width`.
    """
    if min(rounds, depth, meaning_width) < 1:
        raise ValueError("rounds, depth and meaning_width must be at least 1.")
    factory = partial(
        JointNetwork,
        width=width,
        depth=depth,
        pair_width=pair_width,
        rounds=rounds,
        meaning_width=meaning_width,
        dropout=dropout,
    )
    model = task_model("joint_resolver", tok2vec, factory, precision)
    model.attrs["is_joint"] = True
    return model


class Document(NamedTuple):
    setting: Setting
    is_required: np.ndarray  # the places that are linked however unlikely they seem


class Resolution(NamedTuple):
    """Each array has a row for each node, but `links`, which has one for each pair."""

    nodes: Nodes
    pairs: Pairs
    links: np.ndarray  # the probability that the pair is the node's choice
    is_reference: np.ndarray  # the probability that the node is in a chain
    is_mention: np.ndarray  # the highest probability that a scope gives it
    names: np.ndarray  # (nodes, REACH), as `Edges.names`, in probabilities


class _Found(NamedTuple):
    """What linking needs of a batch. The states of its tokens, which are larger, can be freed."""

    nodes: list[Nodes]
    vectors: Tensor
    is_mention: np.ndarray
    names: np.ndarray


class JointNetwork(Network):
    """`main_scope` is the scope whose mentions are linked, or None for those of any."""

    def __init__(
        self,
        *,
        input_width: int,
        scopes: int,
        main_scope: int | None,
        width: int,
        depth: int,
        pair_width: int,
        rounds: int,
        meaning_width: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.finder = MentionFinder(
            input_width=input_width, scopes=scopes, width=width, depth=depth, dropout=dropout
        )
        node_width = self.finder.place_width
        self.to_node = Linear(node_width + 2 * self.finder.token_width, node_width)
        self.traits = nn.EmbeddingBag(sum(TRAITS.values()), node_width, mode="sum")
        nn.init.normal_(self.traits.weight, std=0.1)
        self.norm = nn.LayerNorm(node_width)
        self.to_type = Linear(node_width, len(ENTITY_TYPES))
        self.linker = Linker(
            node_width=node_width,
            width=pair_width,
            cue_rows=CUE_ROWS,
            rounds=rounds,
            dropout=dropout / 2,
        )
        self.main_scope, self.meaning_width = main_scope, meaning_width

    def forward(self, inputs: Tensor, traits: Tensor) -> Tensor:
        """The nodes' vectors, from what `Graph.node_vectors` gives."""
        return self.norm((self.to_node(inputs) + bag_sums(self.traits.weight, traits)).relu_())

    def predict(self, vectors: list[Tensor], inputs: list[Document]) -> list[Resolution]:
        found = self._find_nodes(vectors, inputs)
        pairing = self._pair(found.nodes, vectors)
        scores = self.linker(found.vectors, pairing.choices, pairing.columns)[-1]
        choices, counts = as_array(scores.softmax(dim=1)), [len(p.node) for p in pairing.pairs]
        links = parts_of(choices[pairing.node, pairing.column], counts)
        columns = 1 - choices[:, NOT_A_REFERENCE], found.is_mention, found.names
        by_doc = [parts_of(column, [nodes.size for nodes in found.nodes]) for column in columns]
        return [*map(Resolution, found.nodes, pairing.pairs, links, *by_doc)]

    def _find_nodes(self, vectors: list[Tensor], inputs: list[Document]) -> _Found:
        reading = Reading(self.finder, vectors, [each.setting.survey for each in inputs])
        is_required = np.concatenate([each.is_required for each in inputs])
        rows = (is_required | (self._likelihood(reading) > _LEAST_LIKELY)).nonzero()[0]
        graph = self._graph(reading, inputs, rows)
        is_mention = graph.by_node(_chances(as_array(reading.scores)[rows, :-1].max(axis=1)))
        names = graph.by_node(_chances(as_array(graph.edges.names)))
        return _Found(graph.nodes, graph.node_vectors(self), is_mention, names)

    def loss(self, vectors: list[Tensor], inputs: list[Document], golds: list[Gold]) -> Tensor:
        reading = Reading(self.finder, vectors, [each.setting.survey for each in inputs])
        likelihood = self._likelihood(reading)
        likeliest = np.sort(likelihood)[::-1][: int(_MOST_PLACES * sum(map(len, vectors)))]
        is_likely = likelihood > max(_LEAST_LIKELY, likeliest.min(initial=1))
        entities = np.concatenate([gold.entities for gold in golds])
        is_required = np.concatenate([each.is_required for each in inputs]) | (entities >= 0)
        rows = np.flatnonzero((is_required | is_likely) & (entities != UNKNOWN))
        graph = self._graph(reading, inputs, rows)
        nodes, pairing = graph.node_vectors(self), self._pair(graph.nodes, vectors)
        return (
            reading.loss([gold.marked for gold in golds], rows, graph.edges)
            + _SIDE_WEIGHT * name_loss(graph, golds)
            + _SIDE_WEIGHT * type_loss(graph, golds, self.to_type(nodes).float())
            + link_loss(graph, pairing, golds, self.linker(nodes, pairing.choices, pairing.columns))
        )

    def _likelihood(self, reading: Reading) -> np.ndarray:
        scores = _chances(as_array(reading.scores))
        main = scores[:, :-1].max(axis=1) if self.main_scope is None else scores[:, self.main_scope]
        return np.where(reading.places.is_mention, main, scores[:, -1])

    def _graph(self, reading: Reading, inputs: list[Document], rows: np.ndarray) -> Graph:
        return Graph(reading, [each.setting for each in inputs], rows, self.main_scope or 0)

    def _pair(self, nodes: list[Nodes], vectors: list[Tensor]) -> Pairing:
        return Pairing(nodes, [each[:, -self.meaning_width :].detach() for each in vectors])


def _chances(scores: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -scores))
