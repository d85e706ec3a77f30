"""Putting items into numbered groups."""

from collections.abc import Hashable, Iterable

import numpy as np


class DisjointSets:
    def __init__(self, size: int) -> None:
        self.parents = list(range(size))

    def find(self, item: int) -> int:
        parents = self.parents
        while parents[item] != item:
            parents[item] = parents[parents[item]]
            item = parents[item]
        return item

    def join(self, first: int, second: int) -> int:
        """Merge two items' sets, and return the new set's representative."""
        kept, merged = sorted((self.find(first), self.find(second)))
        self.parents[merged] = kept
        return kept


def number_keys(keys: Iterable[Hashable]) -> np.ndarray:
    """The same number for equal keys."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.int64)
