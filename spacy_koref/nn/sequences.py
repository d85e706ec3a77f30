"""Sequences laid end to end in one tensor, and their padded form."""

from collections.abc import Callable, Iterator
from itertools import chain, pairwise

import numpy as np
import torch
from torch import Tensor


def as_index(array: np.ndarray, like: Tensor) -> Tensor:
    return torch.as_tensor(array, device=like.device)


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    """Where each sequence starts."""
    return np.cumsum(lengths) - lengths


def joined(tables: list[Tensor]) -> Tensor:
    """`torch.cat`, but one table is not copied: it may be a whole book's."""
    return tables[0] if len(tables) == 1 else torch.cat(tables)


def blocks_of(lengths: np.ndarray, rows: int = 4096) -> Iterator[tuple[slice, slice]]:
    """Runs of whole sequences of about so many rows: which sequences, and which rows."""
    if lengths.sum() <= rows:
        yield slice(0, len(lengths)), slice(0, int(lengths.sum()))
        return
    starts = np.append(0, np.cumsum(lengths))
    cuts = np.flatnonzero(np.diff(starts[:-1] // rows)) + 1
    for first, stop in pairwise([0, *cuts.tolist(), len(lengths)]):
        yield slice(first, stop), slice(int(starts[first]), int(starts[stop]))


def gathered(parts: Iterator[Tensor], rows: int) -> Tensor:
    """The parts end to end, with no more than one of them in memory beside the whole."""
    first = next(parts)
    if len(first) == rows:
        return first
    whole, filled = first.new_empty(rows, *first.shape[1:]), 0
    for part in chain([first], parts):
        whole[filled : filled + len(part)] = part
        filled += len(part)
    return whole


def by_block(function: Callable[..., Tensor], *columns: Tensor, rows: int = 2048) -> Tensor:
    """`function(*columns)`, a few rows at a time. In training, each block would have a gradient as
    large as all that the function reads, so there is one block.
    """
    if torch.is_grad_enabled() or len(columns[0]) <= rows:
        return function(*columns)
    blocks = zip(*(column.split(rows) for column in columns))
    return gathered((function(*block) for block in blocks), len(columns[0]))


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
