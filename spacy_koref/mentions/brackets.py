"""Nested spans as counts of opening and closing brackets on each token."""

from collections.abc import Iterable
from functools import partial
from itertools import takewhile

import numpy as np

OPENING, CLOSING = 0, 1
UNKNOWN = -100  # the label that torch's cross-entropy passes over


def count_brackets(extents: Iterable[tuple[int, int]], length: int) -> np.ndarray:
    """(tokens, 2): how many spans open on each token, and how many close on it."""
    counts = np.zeros((length, 2), dtype=np.int64)
    for start, end in extents:
        counts[start, OPENING] += 1
        counts[end - 1, CLOSING] += 1
    return counts


def read_brackets(
    counts: np.ndarray, closing_odds: np.ndarray, sentence_ends: np.ndarray
) -> list[tuple[int, int]]:
    """Pair brackets up within sentences. Where they do not balance, the opening ones decide:
    a spare closing bracket is dropped, and a span left open ends where closing is likeliest.
    """
    marked = np.flatnonzero(counts.any(axis=1))
    limits = sentence_ends[np.searchsorted(sentence_ends, marked, side="right")].tolist()
    extents: list[tuple[int, int]] = []
    opened: list[int] = []
    for token, (opening, closing), limit, next_limit in zip(
        marked.tolist(), counts[marked].tolist(), limits, [*limits[1:], 0]
    ):
        opened += [token] * opening
        extents += [(opened.pop(), token + 1) for _ in range(min(closing, len(opened)))]
        while opened and next_limit != limit:
            start = opened.pop()
            odds = closing_odds[start:limit].copy()
            for inner_start, inner_end in takewhile(partial(_is_after, start), reversed(extents)):
                # No crossing of a span inside it, and no copy of one.
                odds[inner_start - start : inner_end - start - (inner_start > start)] = -np.inf
            if odds.max() > -np.inf:
                extents.append((start, start + int(odds.argmax()) + 1))
    return sorted(set(extents))


def _is_after(start: int, extent: tuple[int, int]) -> bool:
    return extent[0] >= start
