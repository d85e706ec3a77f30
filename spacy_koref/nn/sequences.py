"""Sequences laid end to end in one tensor, and their padded form."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, chain, pairwise
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from . import compiled

Index = np.ndarray | Tensor
Rows = TypeVar("Rows", np.ndarray, Tensor)


def as_index(array: Index, like: Tensor) -> Tensor:
    index = torch.from_numpy(array) if isinstance(array, np.ndarray) else array
    return index if like.is_cpu else index.to(like.device)


def as_array(table: Tensor) -> np.ndarray:
    return table.numpy(force=table.requires_grad or not table.is_cpu)


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    """Where each sequence starts."""
    return lengths.cumsum() - lengths


def parts_of(table: Rows, lengths: Iterable[int]) -> list[Rows]:
    """Each sequence's rows."""
    edges = [0, *accumulate(lengths)]
    return [table] if len(edges) == 2 else [table[start:stop] for start, stop in pairwise(edges)]


def expanded(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Every row of each range, end to end.

    >>> expanded(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    shifts = (starts - offsets_of(lengths)).repeat(lengths)
    return shifts + np.arange(len(shifts))


def range_sums(table: Tensor, starts: np.ndarray, lengths: np.ndarray) -> Tensor:
    """The sum of each range of rows."""
    rows = expanded(starts, lengths)
    if compiled.is_chosen():
        return compiled.sum_rows(table, rows, lengths)
    offsets = as_index(offsets_of(lengths), table)
    return embedding_bag(as_index(rows, table), table, offsets, mode="sum")


def bag_sums(table: Tensor, bags: Tensor, padding: int | None = None) -> Tensor:
    """The sum of the rows that each bag, a row of `bags`, names. `padding` names none."""
    if compiled.is_chosen():
        rows = bags.numpy()
        return compiled.sum_rows(table, rows.ravel(), np.full(len(rows), rows.shape[1]), padding)
    return embedding_bag(bags.long(), table, mode="sum", padding_idx=padding)


def group_sums(values: Tensor, groups: np.ndarray, count: int) -> Tensor:
    return values.new_zeros(count).index_add(0, as_index(groups, values), values)


def joined(tables: list[Tensor], dim: int = 0) -> Tensor:
    """`torch.cat`, but one table is not copied: it may be a whole book's."""
    return tables[0] if len(tables) == 1 else torch.cat(tables, dim)


def joined_inputs(tables: list[Tensor]) -> Tensor:
    """`joined`, for a layer to read. The copy has the precision that the layer would cast to."""
    if len(tables) == 1 or not tables[0].is_cpu or not torch.is_autocast_enabled("cpu"):
        return joined(tables)
    return torch.cat([table.to(torch.get_autocast_dtype("cpu")) for table in tables])


def blocks_of(lengths: np.ndarray, rows: int = 4096) -> Iterator[tuple[slice, slice]]:
    """Runs of whole sequences of about so many rows: which sequences, and which rows."""
    if (total := sum(lengths.tolist())) <= rows:
        yield slice(0, len(lengths)), slice(0, total)
        return
    starts = np.append(0, np.cumsum(lengths))
    cuts = np.flatnonzero(np.diff(starts[:-1] // rows)) + 1
    for first, stop in pairwise([0, *cuts.tolist(), len(lengths)]):
        yield slice(first, stop), slice(int(starts[first]), int(starts[stop]))


def gathered(parts: Iterator[Tensor], rows: int) -> Tensor:
    """The parts end to end, with no more than one of them in memory beside the whole."""
    first = next(parts)
    if first.shape[0] == rows:
        return first
    table, filled = first.new_empty(rows, *first.shape[1:]), 0
    for part in chain([first], parts):
        table[filled : filled + len(part)] = part
        filled += len(part)
    return table


def by_block(function: Callable[..., Tensor], *columns: Tensor, rows: int = 2048) -> Tensor:
    """`function(*columns)`, a few rows at a time. In training, each block would have a gradient as
    large as all that the function reads, so there is one block.
    """
    if torch.compiler.is_compiling() or columns[0].shape[0] <= rows or torch.is_grad_enabled():
        return function(*columns)
    blocks = zip(*(column.split(rows) for column in columns))
    return gathered((function(*block) for block in blocks), len(columns[0]))


def padded_rows(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Row numbers (sequences, longest) and the mask of real steps. Padding repeats a real row."""
    steps = np.arange(lengths.max())
    return starts[:, None] + np.minimum(steps, lengths[:, None] - 1), steps < lengths[:, None]


def take(table: Tensor, rows: Index) -> Tensor:
    """`table[rows]`, with a faster gradient than indexing has."""
    if compiled.is_chosen():  # for a few rows, NumPy is twice as fast
        index = np.ascontiguousarray(rows.numpy() if isinstance(rows, Tensor) else rows)
        return torch.from_numpy(table.numpy()[index])
    if rows.ndim == 1:
        return table.index_select(0, as_index(rows, table))
    picked = table.index_select(0, as_index(rows.reshape(-1), table))
    return picked.view(*rows.shape, *table.shape[1:])


def length_buckets(
    lengths: np.ndarray, *, budget: int = 4096, slack: int = 256
) -> Iterator[np.ndarray]:
    """Group sequences of like length: at most `budget` padded steps, `slack` of them waste."""
    order = (-lengths).argsort(kind="stable")
    while len(order) > 1:
        longest = lengths[order[0]]
        candidates = order[: max(1, budget // longest)]
        waste = (longest - lengths[candidates]).cumsum()
        count = int(waste.searchsorted(slack, side="right"))
        yield order[:count]
        order = order[count:]
    if len(order):
        yield order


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
