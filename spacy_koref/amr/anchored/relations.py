"""The network's second half: the root, and the role between each pair of nodes."""

from copy import copy
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ...nn.linear import Linear
from ...nn.network import Network
from ...nn.recurrent import BiRNN
from ...nn.sequences import as_index, dropout, expanded, group_sums, offsets_of, take
from ..embedding import UNKNOWN
from .inputs import Lesson, NodeInput
from .inventory import Inventory
from .pairs import pair_feature_count

_NODE_FEATURE_WIDTH = 48
_BLOCK_PAIRS = 512  # stays in the processor's cache
_LEAST_CHANCE = 0.002


class NodeBatch:
    """Nodes end to end, and each sentence's (child, parent) pairs in a row, child by child.

    A node that is its own parent is the root.
    """

    def __init__(self, inputs: list[NodeInput], token_starts: np.ndarray) -> None:
        self.counts = np.array([len(entry.tokens) for entry in inputs])
        self.tokens = np.concatenate([e.tokens + at for e, at in zip(inputs, token_starts)])
        self.features = np.concatenate([entry.features for entry in inputs])
        self.pairs = np.concatenate([e.pairs.reshape(-1, e.pairs.shape[2]) for e in inputs])
        choices = np.repeat(self.counts, self.counts)
        self.children = np.repeat(np.arange(len(choices)), choices)
        first_parents = np.repeat(offsets_of(self.counts), self.counts)
        self.parents = expanded(first_parents, choices)

    def with_pairs(self, rows: np.ndarray) -> "NodeBatch":
        batch = copy(self)
        batch.pairs, batch.children = self.pairs[rows], self.children[rows]
        batch.parents = self.parents[rows]
        return batch


class RelationScores(NamedTuple):
    """Each has a row for each pair."""

    parents: Tensor  # log probabilities, over the parents that a child may have
    links: Tensor  # logits that the pair is linked at all, which several may be
    hidden: Tensor  # what `RelationScorer.roles` reads


class RelationScorer(Network):
    def __init__(self, inventory: Inventory, input_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.features = nn.EmbeddingBag(
            len(inventory.node_features), _NODE_FEATURE_WIDTH, mode="sum", padding_idx=UNKNOWN
        )
        self.pairs = nn.EmbeddingBag(pair_feature_count(len(inventory.deps)), width, mode="sum")
        nn.init.normal_(self.features.weight, std=0.3)
        nn.init.normal_(self.pairs.weight, std=0.1)
        self.node = Linear(3 * input_width + _NODE_FEATURE_WIDTH, input_width)
        self.context = BiRNN(input_width, input_width, dropout=dropout)
        self.sides = Linear(input_width + _NODE_FEATURE_WIDTH, 4 * width)
        self.arcs = Linear(width, 2)
        self.roles = Linear(width, len(inventory.roles))
        self.dropout = dropout

    def forward(self, states: Tensor, batch: NodeBatch) -> RelationScores:
        """states: (tokens, input_width)."""
        return self.score_pairs(self.read_nodes(states, batch), batch)

    def read_nodes(self, states: Tensor, batch: NodeBatch) -> Tensor:
        """Each node as a child, and then as a parent."""
        numbers = batch.features.copy()
        if self.training:
            numbers[:, 1] *= np.random.random(len(numbers)) >= self.dropout
        features = self.features(as_index(numbers, states)).to(states.dtype)
        nodes = self.node(torch.cat([take(states, batch.tokens).flatten(1), features], dim=1))
        nodes = dropout(nodes + self.context(nodes, batch.counts), self.dropout, self.training)
        return self.sides(torch.cat([nodes, features], dim=1)).float()

    def score_pairs(self, nodes: Tensor, batch: NodeBatch) -> RelationScores:
        hidden = self._hidden(nodes, batch, slice(None))
        arcs, links = self.arcs(hidden).float().clamp(-30, 30).unbind(1)
        return RelationScores(_over_parents(arcs, batch), links, hidden)

    def probabilities(self, nodes: Tensor, batch: NodeBatch) -> list[Tensor]:
        """For each pair: that it is the child's first parent, that it is linked, and each role."""
        parents, links, hidden = self.score_pairs(nodes, batch)
        return [parents.exp(), links.sigmoid(), self.roles(hidden).softmax(dim=1)]

    def plausible_pairs(self, nodes: Tensor, batch: NodeBatch) -> np.ndarray:
        """The rows of the pairs that have any chance of a link, and of each node with itself."""
        blocks = (slice(at, at + _BLOCK_PAIRS) for at in range(0, len(batch.pairs), _BLOCK_PAIRS))
        scores = torch.cat([self.arcs(self._hidden(nodes, batch, block)) for block in blocks])
        arcs, links = scores.float().clamp(-30, 30).unbind(1)
        chances = (_over_parents(arcs, batch).exp() + links.sigmoid()).cpu().numpy()
        return np.flatnonzero((chances > _LEAST_CHANCE) | (batch.children == batch.parents))

    def _hidden(self, nodes: Tensor, batch: NodeBatch, rows: slice) -> Tensor:
        as_child, as_parent = nodes.chunk(2, dim=1)
        child, child_factor = take(as_child, batch.children[rows]).chunk(2, dim=1)
        parent, parent_factor = take(as_parent, batch.parents[rows]).chunk(2, dim=1)
        placed = self.pairs(as_index(batch.pairs[rows], nodes))
        hidden = torch.addcmul(child + parent + placed, child_factor, parent_factor).relu()
        return dropout(hidden, self.dropout / 2, self.training)

    def loss(self, scores: RelationScores, batch: NodeBatch, lessons: list[Lesson]) -> Tensor:
        linked, roots = [], []
        for lesson, count, start in zip(lessons, batch.counts, offsets_of(batch.counts**2)):
            linked.append(start + lesson.edges[:, 0] * count + lesson.edges[:, 1])
            if lesson.root >= 0:
                roots.append(start + lesson.root * (count + 1))
        edges = np.concatenate(linked)
        gold = np.zeros(len(batch.children), dtype=np.float32)
        gold[edges] = gold[roots] = 1
        # A re-entrant node's parents share its one choice.
        shares = gold / np.maximum(np.bincount(batch.children, gold), 1)[batch.children]
        like = scores.links
        *_, gold_roles = np.concatenate([lesson.edges for lesson in lessons]).T
        roles = as_index(gold_roles, like)
        role_scores = self.roles(take(scores.hidden, edges)).float()
        return (
            -(scores.parents * as_index(shares.astype(np.float32), like)).sum()
            + binary_cross_entropy_with_logits(like, as_index(gold, like), reduction="sum") / 2
            + cross_entropy(role_scores, roles, reduction="sum", label_smoothing=0.05)
        )


def _over_parents(arcs: Tensor, batch: NodeBatch) -> Tensor:
    """Log probabilities among each child's pairs."""
    totals = group_sums(arcs.exp(), batch.children, len(batch.tokens))
    return arcs - take(totals.log(), batch.children)
