"""Learned word embeddings whose vocabulary grows with the training data."""

import warnings
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn

from .sequences import as_index

_UNKNOWN = 0  # the row of every word that has none of its own
_MANY_PLACES = -1


class WordTable(nn.Module):
    """Looks words up by integer key. In training a singleton is often read as unknown.

    spaCy shows an encoder ten Docs before training, too few to count words in. So the table
    notes where it first met each word, which is a singleton until it turns up somewhere else.
    """

    words: Tensor
    places: Tensor

    def __init__(
        self, rows: int, width: int, *, singleton_dropout: float, word_dropout: float = 0.0
    ) -> None:
        super().__init__()
        self.embeddings = nn.Embedding(rows + 1, width)
        nn.init.normal_(self.embeddings.weight, std=0.02)
        self.register_buffer("words", torch.zeros(rows + 1, dtype=torch.int64))
        self.register_buffer("places", torch.full((rows + 1,), _MANY_PLACES))
        self.singleton_dropout, self.word_dropout = singleton_dropout, word_dropout

    @cached_property
    def _rows(self) -> dict[int, int]:
        return {key: row for row, key in enumerate(self.words.tolist()) if key}

    def forward(self, keys: np.ndarray, places: np.ndarray) -> Tensor:
        """keys: one for each token, never 0. places: from 0 up, the same in every epoch."""
        if self.training:
            self._meet(keys.tolist(), places.tolist())
        found = np.array([self._rows.get(key, _UNKNOWN) for key in keys.tolist()])
        rows = as_index(found, self.words)
        if self.training:
            moved = self.places[rows] != as_index(places, rows)
            self.places[rows[moved]] = _MANY_PLACES
            drawn = torch.rand(len(rows), device=rows.device) < self.singleton_dropout
            hidden = torch.rand(len(rows), device=rows.device) < self.word_dropout
            rows = rows.masked_fill(hidden | drawn & (self.places[rows] != _MANY_PLACES), _UNKNOWN)
        return self.embeddings(rows)

    def _meet(self, keys: list[int], places: list[int]) -> None:
        for key, place in zip(keys, places):
            if key in self._rows:
                continue
            if (row := len(self._rows) + 1) == len(self.words):
                warnings.warn(
                    f"The training data has more than {row - 1} distinct words, and the rest are "
                    "read as unknown. Raise the encoder's word_rows.",
                    stacklevel=1,
                )
                return
            self._rows[key], self.words[row], self.places[row] = row, key, place
