"""A convolution over the characters of short strings."""

import numpy as np
from torch import Tensor, nn

from .sequences import as_index, take

_ROWS = 2039
_KEPT = 8


class SyllableCNN(nn.Module):
    def __init__(self, embed_width: int, filters: int) -> None:
        super().__init__()
        self.embeddings = nn.Embedding(_ROWS, embed_width, padding_idx=0)
        nn.init.normal_(self.embeddings.weight[1:], std=0.1)
        self.filters = nn.Linear(3 * embed_width, filters)

    def forward(self, strings: list[str]) -> Tensor:
        """(strings, filters): windows of three over the last eight characters, max-pooled."""
        distinct = {string: row for row, string in enumerate(dict.fromkeys(strings))}
        points = np.zeros((len(distinct), _KEPT + 2), dtype=np.int64)
        for string, row in distinct.items():
            kept = [ord(character) % (_ROWS - 1) + 1 for character in string[-_KEPT:]]
            points[row, 1 : len(kept) + 1] = kept
        embedded = self.embeddings(as_index(points, self.embeddings.weight))
        pooled = self.filters(embedded.unfold(1, 3, 1).flatten(2)).amax(dim=1).relu()
        return take(pooled, np.array([distinct[string] for string in strings]))
