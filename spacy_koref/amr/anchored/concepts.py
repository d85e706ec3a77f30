"""The network's first half: which runs spell which nodes, and which nodes are implied."""

from typing import NamedTuple

import numpy as np
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, embedding_bag

from ...nn.linear import Linear
from ...nn.network import Network
from ...nn.sequences import as_index, dropout, expanded, group_sums, offsets_of, take
from ..embedding import UNKNOWN
from .candidates import EVIDENCE_WIDTH, RULES
from .inputs import Lesson, RunInput
from .inventory import WIKI_CHOICES, Inventory


class RunBatch:
    """Sentences end to end, with their indices shifted to match."""

    def __init__(self, inputs: list[RunInput]) -> None:
        self.lengths = np.array([entry.length for entry in inputs])
        self.run_counts = np.array([len(entry.extents) for entry in inputs])
        self.candidate_counts = np.array([len(entry.candidates.runs) for entry in inputs])
        tokens, runs = offsets_of(self.lengths), offsets_of(self.run_counts)
        self.extents = np.concatenate([e.extents + at for e, at in zip(inputs, tokens)])
        self.features = np.concatenate([entry.features for entry in inputs])
        self.runs = np.concatenate([e.candidates.runs + at for e, at in zip(inputs, runs)])
        self.rules = np.concatenate([entry.candidates.rules for entry in inputs])
        evidence = np.concatenate([entry.candidates.evidence for entry in inputs])
        # Most candidates have no evidence.
        self.attested = np.flatnonzero(evidence @ np.ones(EVIDENCE_WIDTH, np.float32))
        self.evidence = evidence[self.attested]
        self.sizes = self.extents[:, 1] - self.extents[:, 0]
        # Each token of each run.
        self.cover_runs = np.repeat(np.arange(len(self.sizes)), self.sizes)
        self.cover_tokens = expanded(self.extents[:, 0], self.sizes)


class ConceptScores(NamedTuple):
    candidates: Tensor  # (candidates,)
    implied: Tensor  # (tokens, implied nodes)
    types: Tensor  # (runs, types)
    wiki: Tensor  # (runs, wiki choices)


class ConceptScorer(Network):
    """Each token chooses among the candidates that cover it, or none of them."""

    def __init__(self, inventory: Inventory, input_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.edges = Linear(input_width, 3 * width)
        self.features = nn.EmbeddingBag(
            len(inventory.run_features), width, mode="sum", padding_idx=UNKNOWN
        )
        nn.init.normal_(self.features.weight, std=0.1)
        self.by_rule = Linear(width, len(RULES))
        self.trust = Linear(width, EVIDENCE_WIDTH)
        self.evidence = nn.Sequential(Linear(EVIDENCE_WIDTH, 32), nn.ReLU(), Linear(32, len(RULES)))
        self.names = Linear(width, len(inventory.types) + len(WIKI_CHOICES))
        self.implied = nn.Sequential(
            Linear(input_width, width), nn.ReLU(), Linear(width, len(inventory.implied))
        )
        nn.init.constant_(self.implied.get_parameter("2.bias"), -6.0)
        self.dropout = dropout

    def forward(self, states: Tensor, batch: RunBatch) -> ConceptScores:
        """states: (tokens, input_width)."""
        first, last, inner = self.edges(states).float().chunk(3, dim=1)
        starts, ends = batch.extents.T
        inside = np.minimum(starts[:, None] + np.arange(3), ends[:, None] - 1)
        inner = embedding_bag(as_index(inside, inner), inner.contiguous(), mode="mean")
        runs = take(first, starts) + take(last, ends - 1) + inner
        runs = (runs + self.features(as_index(batch.features, runs))).relu()
        runs = dropout(runs, self.dropout, self.training)
        evidence = as_index(batch.evidence, runs)
        unattested = self.evidence(evidence.new_zeros(1, EVIDENCE_WIDTH)).float()
        by_rule = self.by_rule(runs).float() + unattested
        scores = take(by_rule.flatten(), batch.runs * len(RULES) + batch.rules)
        rules = as_index(batch.rules[batch.attested], runs)[:, None]
        gains = (self.evidence(evidence) - unattested).gather(1, rules).squeeze(1)
        gains = gains + (take(self.trust(runs), batch.runs[batch.attested]) * evidence).sum(dim=1)
        names = self.names(runs).float()
        return ConceptScores(
            candidates=scores.index_add(0, as_index(batch.attested, runs), gains).clamp(-30, 30),
            implied=self.implied(states).float(),
            types=names[:, : -len(WIKI_CHOICES)],
            wiki=names[:, -len(WIKI_CHOICES) :],
        )


def concept_loss(scores: ConceptScores, batch: RunBatch, lessons: list[Lesson]) -> Tensor:
    like = scores.candidates
    is_gold = as_index(np.concatenate([lesson.is_gold for lesson in lessons]), like)
    is_empty = as_index(np.concatenate([lesson.is_empty for lesson in lessons]), like)
    weights = scores.candidates.exp()
    gold = per_token(weights * is_gold, batch) + is_empty
    # A token of a node that is not among the candidates teaches nothing.
    loss = ((1 + per_token(weights, batch)) / gold.clamp(min=1e-20)).log()[gold > 0].sum()
    implied = as_index(np.concatenate([lesson.implied for lesson in lessons]), like)
    loss = loss + binary_cross_entropy_with_logits(scores.implied, implied, reduction="sum")
    shifts = offsets_of(batch.run_counts)
    names = np.concatenate([lesson.names + (at, 0, 0) for lesson, at in zip(lessons, shifts)])
    for table, column in ((scores.types, 1), (scores.wiki, 2)):
        chosen = take(table, names[:, 0])
        loss = loss + cross_entropy(chosen, as_index(names[:, column], like), reduction="sum")
    return loss


def concept_probabilities(scores: ConceptScores, batch: RunBatch) -> ConceptScores:
    """A candidate's probability is the mean of what its tokens give it."""
    weights = scores.candidates.exp()
    shares = take(1 / (1 + per_token(weights, batch)), batch.cover_tokens)
    means = group_sums(shares, batch.cover_runs, len(batch.sizes)) / as_index(batch.sizes, weights)
    return ConceptScores(
        weights * take(means, batch.runs),
        scores.implied.sigmoid(),
        scores.types.softmax(dim=1),
        scores.wiki.softmax(dim=1),
    )


def per_token(weights: Tensor, batch: RunBatch) -> Tensor:
    """The sum over the candidates that cover each token."""
    by_run = take(group_sums(weights, batch.runs, len(batch.sizes)), batch.cover_runs)
    return group_sums(by_run, batch.cover_tokens, int(batch.lengths.sum()))
