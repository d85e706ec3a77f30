"""Bidirectional recurrent layers over sequences laid end to end."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from .sequences import dropout, offsets_of, padded_rows, take

_BUCKET_STEPS = 1024


class BiRNN(nn.Module):
    """Stacked BiLSTM or BiGRU layers, with residual links where the widths allow.

    Each direction runs forwards over its own padded copy, so padding never reaches a real step
    and the fused CPU kernel applies, which it does not to packed sequences.
    """

    def __init__(
        self,
        input_width: int,
        width: int,
        *,
        depth: int = 1,
        dropout: float = 0.0,
        cell: type[nn.LSTM] | type[nn.GRU] = nn.LSTM,
    ) -> None:
        super().__init__()
        if width % 2:
            raise ValueError(f"A bidirectional layer needs an even width, not {width}.")
        widths = [input_width, *[width] * depth]
        self.forwards = nn.ModuleList(cell(size, width // 2) for size in widths[:-1])
        self.backwards = nn.ModuleList(cell(size, width // 2) for size in widths[:-1])
        self.output_width = widths[-1]
        self.dropout = dropout

    def forward(self, inputs: Tensor, lengths: np.ndarray) -> Tensor:
        """inputs: (steps, input_width), where steps is the sum of `lengths`."""
        if not len(self.forwards):
            return inputs
        ahead, behind = _Layout(lengths, reverse=False), _Layout(lengths, reverse=True)
        for depth, (forward, backward) in enumerate(zip(self.forwards, self.backwards)):
            dropped = dropout(inputs, self.dropout, self.training)
            outputs = torch.cat([ahead.run(forward, dropped), behind.run(backward, dropped)], dim=1)
            inputs = inputs + outputs if depth else outputs
        return inputs


def _shaped_buckets(lengths: np.ndarray) -> Iterator[tuple[np.ndarray, tuple[int, int]]]:
    """Sequences of like length, and the (steps, sequences) to pad them to.

    The CPU kernel is compiled for each shape, which costs as much as running it. So there are few.
    """
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        longest = int(lengths[order[0]])
        unit = max(4, 1 << longest.bit_length() >> 3)
        steps = -(-longest // unit) * unit
        alike = int((2 * lengths[order[:_BUCKET_STEPS]] > longest).sum())
        count = min(max(_BUCKET_STEPS // steps, 1), 1 << (alike - 1).bit_length())
        yield order[:count], (steps, count)
        order = order[count:]


class _Layout:
    """Which row goes to each step of each padded bucket, and where each row's output lands."""

    def __init__(self, lengths: np.ndarray, *, reverse: bool) -> None:
        starts = offsets_of(lengths)
        self.buckets: list[np.ndarray] = []
        self.places = np.empty(lengths.sum(), dtype=np.int64)
        filled = 0
        for bucket, (steps, count) in _shaped_buckets(lengths):
            padded = np.resize(bucket, count)
            rows, mask = padded_rows(starts[padded], lengths[padded], steps)
            mask[len(bucket) :] = False
            if reverse:
                rows = (2 * starts[padded] + lengths[padded] - 1)[:, None] - rows
            self.buckets.append(rows.T)
            self.places[rows.T[mask.T]] = filled + np.flatnonzero(mask.T)
            filled += rows.size

    def run(self, layer: nn.Module, inputs: Tensor) -> Tensor:
        outputs = [layer(take(inputs, rows))[0].flatten(0, 1) for rows in self.buckets]
        return take(torch.cat(outputs), self.places)
