"""How categorical cues become rows of the ranker's embedding tables.

Saved weights know a cue by its place in its language's list, so those lists are append-only.
"""

from collections.abc import Collection
from typing import Literal, NamedTuple, get_args

import numpy as np

CueGroup = Literal["wording", "agreement", "salience", "speakers", "tagger", "rules"]
CUE_GROUPS: tuple[CueGroup, ...] = get_args(CueGroup)
# Each cue owns this many rows of an embedding table.
ROWS_PER_CUE = 192
# How many of a list's cues `AntecedentRanker.v1` reads. Later ones are for later architectures.
MENTION_CUES, PAIR_CUES = 16, 21

_BUCKETS = np.searchsorted([0, 1, 2, 3, 4, 6, 9, 14, 24, 48], np.arange(64))
BUCKET_COUNT = 11
Cues = list[tuple[CueGroup | None, np.ndarray]]


class Digit(NamedTuple):
    """One part of a cue: values from 0 to `size` - 1. A larger one counts as the largest."""

    values: np.ndarray
    size: int


def flag(values: np.ndarray) -> Digit:
    return Digit(values, 2)


def scale(values: np.ndarray) -> Digit:
    return Digit(bucket(values), BUCKET_COUNT)


def bucket(values: np.ndarray) -> np.ndarray:
    """0 to 10, about logarithmic."""
    return _BUCKETS[np.minimum(np.abs(values), len(_BUCKETS) - 1)]


def pack(*digits: Digit) -> np.ndarray:
    """One number for each combination of values. The first digit is the most significant.

    >>> pack(Digit(np.array([0, 2]), 3), flag(np.array([True, False]))).tolist()
    [1, 4]
    """
    values, sizes = zip(*digits)
    return np.asarray(np.ravel_multi_index(values, sizes, mode="clip"))


def cue_rows(cues: Cues, groups: Collection[CueGroup]) -> np.ndarray:
    """Embedding rows, (items, cues). A cue of a group that is left out is 0 throughout."""
    table = np.zeros((len(cues), len(cues[0][1])), dtype=np.int32)
    for number, (group, values) in enumerate(cues):
        table[number] = (values if group is None or group in groups else 0) + number * ROWS_PER_CUE
    return np.ascontiguousarray(table.T)
