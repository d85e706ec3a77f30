"""Sequences laid end to end in one tensor, and their padded form."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor


def as_index(array: np.ndarray, like: Tensor) -> Tensor:
    return torch.as_tensor(array, device=like.device)


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    """Where each sequence starts."""
    return np.cumsum(lengths) - lengths


def padded_rows(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Row numbers (sequences, longest) and the mask of real steps. Padding repeats a real row."""
    steps = np.arange(lengths.max())
    return starts[:, None] + np.minimum(steps, lengths[:, None] - 1), steps < lengths[:, None]


def take(table: Tensor, rows: np.ndarray) -> Tensor:
    """`table[rows]`, with a faster gradient than indexing has."""
    picked = table.index_select(0, as_index(rows.reshape(-1), table))
    return picked.view(*rows.shape, *table.shape[1:])


def length_buckets(
    lengths: np.ndarray, *, budget: int = 4096, slack: int = 256
) -> Iterator[np.ndarray]:
    """Group sequences of like length: at most `budget` padded steps, `slack` of them waste."""
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        longest = lengths[order[0]]
        candidates = order[: max(1, budget // longest)]
        waste = np.cumsum(longest - lengths[candidates])
        count = int(np.searchsorted(waste, slack, side="right"))
        yield order[:count]
        order = order[count:]


def dropout(inputs: Tensor, rate: float, training: bool) -> Tensor:
    """Dropout with a mask drawn as bytes, several times cheaper on a CPU than torch's own."""
    if not training or not rate:
        return inputs
    if not inputs.is_cpu:
        return torch.nn.functional.dropout(inputs, rate)
    words = inputs.new_empty(-(-inputs.numel() // 8), dtype=torch.int64)
    draws = words.random_(-(2**63), None).view(torch.uint8)[: inputs.numel()].view(inputs.shape)
    threshold = round(rate * 256)
    return inputs * ((draws >= threshold).to(inputs.dtype) * (256 / (256 - threshold)))
