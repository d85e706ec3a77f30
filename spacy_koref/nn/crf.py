"""A linear-chain conditional random field with forbidden transitions."""

import numpy as np
import torch
from torch import Tensor, nn

from . import compiled
from .sequences import as_array, length_buckets, offsets_of, padded_rows

FORBIDDEN = -1e4
_BLOCK_STEPS = 32768


class CRF(nn.Module):
    """`allowed` is (tags + 1, tags + 1), from a tag to a tag; the last index is the boundary."""

    penalty: Tensor

    def __init__(self, allowed: Tensor) -> None:
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(allowed.shape))
        self.register_buffer("penalty", torch.where(allowed, 0.0, FORBIDDEN), persistent=False)

    def log_partition(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """emissions: (sequences, steps, tags); mask: (sequences, steps). One value a sequence."""
        # On the CPU, since the steps are tiny and Apple's GPUs have no 64-bit numbers.
        emissions, mask = emissions.cpu(), mask.cpu()
        scores = (self.transitions + self.penalty).cpu().double()
        # Products of probabilities, rescaled at each step, are cheaper than log-sum-exp.
        moves, opening, closing = scores[:-1, :-1].exp(), scores[-1, :-1], scores[:-1, -1]
        peaks = emissions.detach().amax(dim=2, keepdim=True)
        weights = (emissions - peaks).double().exp().unbind(1)
        states, totals = [], []
        state = opening.exp()
        for step, weight in enumerate(weights):
            state = (state @ moves if step else state) * weight
            totals.append(state.detach().sum(dim=1, keepdim=True))
            states.append(state := state / totals[-1])
        last = torch.stack(states, dim=1)[range(len(mask)), mask.sum(dim=1) - 1]
        scale = (torch.cat(totals, dim=1).log() + peaks.squeeze(2)) * mask
        return ((last @ closing.exp()).log() + scale.sum(dim=1)).float().to(self.penalty.device)

    def loss(self, emissions: Tensor, possible: Tensor, mask: Tensor) -> Tensor:
        """The summed negative log probability of the paths that use only `possible` tags.

        possible: (sequences, steps, tags). A step whose tag is unknown allows them all.
        """
        gold = emissions + torch.where(possible, 0.0, FORBIDDEN)
        both = self.log_partition(torch.cat([emissions, gold]), torch.cat([mask, mask]))
        return (both[: len(mask)] - both[len(mask) :]).sum()

    def decode(
        self, emissions: Tensor, lengths: np.ndarray, transitions: Tensor | None = None
    ) -> np.ndarray:
        """The best tag for each row of `emissions`, where sequences are laid end to end."""
        moves = (self.transitions if transitions is None else transitions) + self.penalty
        if compiled.is_chosen():
            return compiled.viterbi(emissions, lengths, moves)
        scores, starts = as_array(emissions), offsets_of(lengths)
        tags = np.zeros(len(scores), dtype=np.int64)
        for bucket in length_buckets(lengths, budget=_BLOCK_STEPS, slack=_BLOCK_STEPS):
            rows, mask = padded_rows(starts[bucket], lengths[bucket])
            tags[rows[mask]] = _best_paths(scores[rows], mask, as_array(moves))[mask]
        return tags


def _best_paths(emissions: np.ndarray, mask: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """(sequences, steps), for sequences that come longest first."""
    into, inner = moves[:-1].T, moves[:-1, :-1, None].copy()
    best = emissions.transpose(1, 2, 0).copy()  # sequences last, where it vectorises
    best[0] += moves[-1, :-1, None]
    running = mask.sum(axis=0).tolist()
    for step, count in enumerate(running[1:], 1):
        best[step, :, :count] += (best[step - 1, :, None, :count] + inner).max(axis=0)
    table = best.transpose(0, 2, 1)
    tags = np.zeros(table.shape[:2], dtype=np.int64)
    following = np.full(len(mask), -1)
    for step, count in reversed(list(enumerate(running))):
        following[:count] = (table[step, :count] + into[following[:count]]).argmax(axis=1)
        tags[step, :count] = following[:count]
    return tags.T
