"""Choosing which candidates to compare, in any language."""

import numpy as np


def latest(askers: np.ndarray, offered: np.ndarray, count: int) -> np.ndarray:
    """Pair each asking candidate with the last `count` offered before it."""
    asking, available = np.flatnonzero(askers), np.flatnonzero(offered)
    positions = available.searchsorted(asking)[:, None] - np.arange(1, count + 1)
    rows, columns = np.nonzero(positions >= 0)
    return np.stack([asking[rows], available[positions[rows, columns]]], axis=1)
