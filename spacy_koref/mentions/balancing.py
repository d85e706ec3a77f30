"""The likeliest bracket counts that balance within each sentence."""

import numpy as np

from ..nn.sequences import length_buckets, offsets_of, padded_rows
from .brackets import CLOSING, OPENING

MAX_DEPTH = 8


def balanced_counts(scores: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """scores: (tokens, 2, counts) for sentences laid end to end. The result is (tokens, 2)."""
    counts = scores.argmax(axis=2)
    starts = offsets_of(lengths)
    depths = np.cumsum(counts[:, OPENING] - counts[:, CLOSING])
    depths -= np.repeat(np.append(0, depths)[starts], lengths)
    # Most sentences' best counts balance as they are.
    is_wrong = (depths < 0) | (counts.min(axis=1) > 1)
    wrong = np.flatnonzero(
        np.logical_or.reduceat(is_wrong, starts) | (depths[starts + lengths - 1] > 0)
    )
    for bucket in length_buckets(lengths[wrong], budget=8192, slack=8192):
        rows, mask = padded_rows(starts[wrong[bucket]], lengths[wrong[bucket]])
        counts[rows[mask]] = _search(scores[rows], mask)[mask]
    return counts


def _search(scores: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Viterbi over the depth of nesting. scores: (sentences, tokens, 2, counts)."""
    # Two brackets of each kind on one token would be the same span twice.
    moves = np.array([move for move in np.ndindex(*[scores.shape[3]] * 2) if min(move) < 2])
    gains = scores[:, :, OPENING, moves[:, OPENING]] + scores[:, :, CLOSING, moves[:, CLOSING]]
    gains[~mask, 1:] = -np.inf
    before = np.arange(MAX_DEPTH + 1)[:, None] - moves[:, OPENING] + moves[:, CLOSING]
    before[(before < 0) | (before > MAX_DEPTH)] = MAX_DEPTH + 1  # a depth that stays impossible
    gains = np.ascontiguousarray(gains.transpose(1, 2, 0))  # sentences last, where it vectorises
    best = np.full((len(gains) + 1, MAX_DEPTH + 2, len(scores)), -np.inf, dtype=gains.dtype)
    best[0, 0] = 0
    for token in range(scores.shape[1]):
        best[token + 1, :-1] = (best[token, before.T] + gains[token, :, None]).max(axis=0)
    sentences, depth = np.arange(len(scores)), np.zeros(len(scores), dtype=np.int64)
    chosen = np.empty(mask.shape, dtype=np.int64)
    for token in reversed(range(scores.shape[1])):
        options = best[token, before[depth].T, sentences] + gains[token]
        chosen[:, token] = options.argmax(axis=0)
        depth = before[depth, chosen[:, token]]
    return moves[chosen]
