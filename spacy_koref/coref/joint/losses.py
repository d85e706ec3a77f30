"""What the joint resolver learns from a batch, summed over its nodes."""

import numpy as np
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ...encoders.discourse import UNKNOWN
from ...nn.linker import FIRST_REFERENCE, IMPOSSIBLE, NOT_A_REFERENCE, OWN_CHOICES
from ...nn.sequences import take
from .gold import NO_ENTITY, Gold
from .graph import Graph
from .pairing import Pairing

_EARLIER_ROUND_WEIGHT = 0.5


def link_loss(graph: Graph, pairing: Pairing, golds: list[Gold], rounds: list[Tensor]) -> Tensor:
    """Any choice that the corpus allows is right. What it leaves unknown is not a choice."""
    entities = _by_node(graph, [gold.entities for gold in golds])
    entities[graph.is_speaker] = np.concatenate([gold.speakers for gold in golds])
    is_complete = np.repeat([g.is_complete for g in golds], [n.size for n in graph.nodes])
    node, other, column = pairing.node, pairing.other, pairing.column
    is_right, is_open = np.zeros((2, *rounds[0].shape), dtype=bool)
    # Where a corpus marks only some kinds of mention, two unmarked ones may well corefer.
    is_same = entities[node] == entities[other]
    is_right[node, column] = is_same & ((entities[node] >= 0) | ~is_complete[node])
    is_open[node, column], is_open[:, :OWN_CHOICES] = entities[other] != UNKNOWN, True
    is_first, is_unmarked = (entities >= 0) & ~is_right.any(axis=1), entities == NO_ENTITY
    # Such a corpus also marks what is in no chain.
    is_right[:, NOT_A_REFERENCE] = is_unmarked | (is_first & ~is_complete)
    is_right[:, FIRST_REFERENCE] = is_first | (is_unmarked & ~is_complete)
    scored = np.flatnonzero(~graph.is_speaker)

    def log_total(scores: Tensor, is_counted: np.ndarray) -> Tensor:
        is_left_out = graph.reading.index(~is_counted[scored])
        return take(scores, scored).masked_fill(is_left_out, IMPOSSIBLE).logsumexp(dim=1).sum()

    *earlier, last = (log_total(each, is_open) - log_total(each, is_right) for each in rounds)
    return last + _EARLIER_ROUND_WEIGHT * sum(earlier)


def name_loss(graph: Graph, golds: list[Gold]) -> Tensor:
    wanted = graph.reading.index(np.concatenate([gold.names for gold in golds])[graph.rows])
    return binary_cross_entropy_with_logits(
        graph.edges.names, (wanted == 1).float(), (wanted != UNKNOWN).float(), reduction="sum"
    )


def type_loss(graph: Graph, golds: list[Gold], scores: Tensor) -> Tensor:
    """Types are never written. Learning them teaches a node what it can be linked to."""
    wanted = graph.reading.index(_by_node(graph, [gold.types for gold in golds]))
    return cross_entropy(scores, wanted, ignore_index=UNKNOWN, reduction="sum")


def _by_node(graph: Graph, by_place: list[np.ndarray]) -> np.ndarray:
    return graph.by_node(np.concatenate(by_place)[graph.rows], UNKNOWN)
