"""Wordpieces of Docs: cut into overlapping windows, and aligned to tokens by character."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any
from zlib import crc32

import numpy as np
from spacy.tokens import Doc

from ..korean.tokens.normalize import normalize_with_offsets
from ..nn.sequences import expanded, offsets_of

_BLOCK_TOKENS = 16_384


@dataclass
class Pieces:
    """A batch for the transformer. A row is a position in the windows laid end to end."""

    windows: list[np.ndarray]  # piece ids, with the special ones around them
    rows: np.ndarray  # the rows of each token's pieces, token after token
    counts: np.ndarray  # how many pieces each token touches: none, for a blank
    places: np.ndarray  # how many tokens before it begin in the token's first piece
    hashes: np.ndarray  # (tokens, 2): of the form and of the tag

    def blocks(self) -> Iterator["Pieces"]:
        """Runs of tokens with the windows that they read, which bounds a long Doc's memory."""
        lengths = np.array([len(window) for window in self.windows])
        starts, firsts = offsets_of(lengths), np.append(0, np.cumsum(self.counts))
        for token in range(0, len(self.counts), _BLOCK_TOKENS):
            tokens = slice(token, min(token + _BLOCK_TOKENS, len(self.counts)))
            rows = self.rows[firsts[tokens.start] : firsts[tokens.stop]]
            edges = (rows.min(), rows.max()) if len(rows) else (0, 0)
            first, last = starts.searchsorted(edges, side="right") - 1
            own = self.counts[tokens], self.places[tokens], self.hashes[tokens]
            yield Pieces(self.windows[first : last + 1], rows - starts[first], *own)


class PieceReader:
    """Reads text with a `tokenizers.Tokenizer`, so that the model sees what it was trained on."""

    def __init__(self, tokenizer: Any, *, window: int, overlap: int) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        sample = tokenizer.encode("a")
        real = np.flatnonzero(np.array(sample.special_tokens_mask) == 0)
        self.opening, self.closing = sample.ids[: real[0]], sample.ids[real[-1] + 1 :]
        self.tokenizer, self.overlap = tokenizer, overlap
        self.room = window - len(self.opening) - len(self.closing)
        if self.room <= 2 * overlap:
            raise ValueError(f"A window of {window} pieces has no room for overlap={overlap}.")

    def __call__(self, docs: list[Doc]) -> Pieces:
        windows: list[np.ndarray] = []
        columns, filled = [], 0
        for doc in docs:
            ids, starts, ends = self._encode(doc.text)
            own_windows, rows = self._cut(ids)
            token_starts, lengths = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).T
            first = np.searchsorted(ends, token_starts, side="right")
            counts = np.maximum(np.searchsorted(starts, token_starts + lengths) - first, 0)
            touched = expanded(first, counts)
            places = np.arange(len(doc)) - np.searchsorted(first, first)
            hashes = [(crc32(token.norm_.encode()), crc32(token.tag_.encode())) for token in doc]
            columns.append((rows[touched] + filled, counts, places, np.array(hashes)))
            windows += own_windows
            filled += sum(map(len, own_windows))
        return Pieces(windows, *(np.concatenate(column) for column in zip(*columns)))

    def _encode(self, text: str) -> tuple[list[int], np.ndarray, np.ndarray]:
        """The ids, and the characters at which each piece starts and ends."""
        normal, origins = normalize_with_offsets(text)
        self.tokenizer.encode_special_tokens = True  # "</s>" in a text is text; pickling forgets it
        encoding = self.tokenizer.encode(normal, add_special_tokens=False)
        offsets = np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2)
        if origins is not None:
            offsets = np.array(origins)[offsets]
        starts, ends = np.maximum.accumulate(offsets).T
        return encoding.ids, starts, ends

    def _cut(self, ids: list[int]) -> tuple[list[np.ndarray], np.ndarray]:
        """Windows, and each piece's row in the one where it has `overlap` pieces on both sides."""
        count = max(1, -(-(len(ids) - 2 * self.overlap) // (self.room - 2 * self.overlap)))
        inner = np.linspace(self.overlap, len(ids) - self.overlap, count + 1)[1:-1]
        windows, rows, filled = [], [], 0
        for start, end in pairwise([0, *inner.astype(int).tolist(), len(ids)]):
            left = max(start - self.overlap, 0)
            window = [*self.opening, *ids[left : end + self.overlap], *self.closing]
            windows.append(np.array(window, dtype=np.int64))
            rows.append(np.arange(start, end) - left + len(self.opening) + filled)
            filled += len(window)
        return windows, np.concatenate(rows)
