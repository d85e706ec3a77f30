"""The layers that give each node of a text its antecedent."""

from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, pad

from .linear import Linear
from .network import Network
from .sequences import bag_sums, by_block, dropout, take

# A node's first two choices. The rest are its pairs.
NOT_A_REFERENCE, FIRST_REFERENCE = 0, 1
OWN_CHOICES = 2
_BLOCK_PAIRS = 2048  # stays in the processor's cache
_HOPS = 3
_LEAST_CHANCE = 0.002
IMPOSSIBLE = -1e4


class Choices(NamedTuple):
    """Each has a row for each pair, in the order of `node`."""

    node: Tensor
    other: Tensor
    column: Tensor  # among the node's choices
    cues: Tensor  # (pairs, cues)

    def select(self, rows: Tensor) -> "Choices":
        return Choices(*[take(column, rows) for column in self])


class PairScorer(Network):
    def __init__(self, *, node_width: int, width: int, cue_rows: int) -> None:
        super().__init__()
        self.as_later = Linear(node_width, 2 * width)
        self.as_earlier = Linear(node_width, 2 * width)
        self.cues = nn.Parameter(torch.randn(cue_rows, width) / 10)
        self.hidden = Linear(width, width // 2)
        self.to_score = Linear(width // 2, 1)
        self.to_own = Linear(node_width, OWN_CHOICES)

    def forward(self, nodes: Tensor, choices: Choices, columns: int) -> Tensor:
        """Scores of shape (nodes, columns)."""
        later, earlier, width = self.as_later(nodes), self.as_earlier(nodes), self.cues.shape[1]

        def score(node: Tensor, other: Tensor, cues: Tensor) -> Tensor:
            own, query = take(later, node).split_with_sizes((width, width), dim=1)
            theirs, key = take(earlier, other).split_with_sizes((width, width), dim=1)
            # The cues are a key too: 줄게 asks for the speaker, and 주세요 for the hearer.
            embedded = self._embed(cues)
            hidden = torch.addcmul(own + theirs + embedded, query, key + embedded).relu_()
            return self.to_score(self.hidden(hidden).relu_()).view(-1).float()

        scores = by_block(score, choices.node, choices.other, choices.cues, rows=_BLOCK_PAIRS)
        table = pad(self.to_own(nodes).float(), (0, columns - OWN_CHOICES), value=IMPOSSIBLE)
        return table.index_put_((choices.node, choices.column), scores)

    def _embed(self, cues: Tensor) -> Tensor:
        if not torch.is_grad_enabled():
            return bag_sums(self.cues, cues)
        # The same sum. A product's gradient is several times faster than a bag's.
        present = self.cues.new_zeros(len(cues), len(self.cues)).scatter_(1, cues.long(), 1.0)
        return present @ self.cues


class Linker(Network):
    """Scores in rounds. After the first, a node also knows the entity that it seems to belong to,
    so that a choice of 그 or of a predicate is a choice of whoever that is.
    """

    def __init__(
        self, *, node_width: int, width: int, cue_rows: int, rounds: int, dropout: float
    ) -> None:
        super().__init__()
        self.scorers = nn.ModuleList(
            PairScorer(node_width=node_width, width=width, cue_rows=cue_rows) for _ in range(rounds)
        )
        self.updates = nn.ModuleList(
            Linear(2 * node_width + OWN_CHOICES, node_width) for _ in range(rounds - 1)
        )
        self.dropout = dropout

    def forward(self, nodes: Tensor, choices: Choices, columns: int) -> list[Tensor]:
        """Each round's scores, of shape (nodes, columns)."""
        first, *later = self.scorers
        scores = [first(self._drop(nodes), choices, columns)]
        for scorer, update in zip(later, self.updates):
            probabilities = scores[-1].detach().softmax(dim=1)
            chances = probabilities[choices.node, choices.column]
            own = probabilities[:, :OWN_CHOICES]
            entities = _follow_links(nodes.float(), choices, chances, own.sum(dim=1, keepdim=True))
            if not self.training:  # a later round seldom saves a hopeless pair
                choices = choices.select((chances > _LEAST_CHANCE).nonzero().view(-1))
            nodes = by_block(partial(self._updated, update), nodes, entities, 4 * own)
            scores.append(scores[-1] + scorer(self._drop(nodes), choices, columns))
        return scores

    def _updated(self, update: nn.Module, nodes: Tensor, entities: Tensor, own: Tensor) -> Tensor:
        return nodes + update(self._drop(torch.cat([nodes, entities, own], dim=1))).relu_()

    def _drop(self, inputs: Tensor) -> Tensor:
        return dropout(inputs, self.dropout, self.training)


def _follow_links(nodes: Tensor, choices: Choices, weights: Tensor, stays: Tensor) -> Tensor:
    """The expected vector of what lies one to three links back. Each pair has a weight, and each
    node one for staying where it is.
    """
    is_likely = weights > 0.02
    likely = is_likely.nonzero().view(-1)
    other, weights = take(choices.other, likely), take(weights, likely)
    counts = other.new_zeros(nodes.shape[0]).index_add_(0, choices.node, is_likely.long())
    firsts = counts.cumsum(0) - counts
    reached, total = nodes, torch.zeros_like(nodes)
    for _ in range(_HOPS):
        reached = embedding_bag(other, reached, firsts, mode="sum", per_sample_weights=weights)
        total += reached.addcmul_(nodes, stays)
    return total.div_(_HOPS)
