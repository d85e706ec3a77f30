"""The stack LSTM of Dyer et al. (2015), for many stacks at once."""

import numpy as np
import torch
from torch import Tensor, nn

from .sequences import as_index, length_buckets, offsets_of, padded_rows, take


class StackLSTM(nn.Module):
    """Sums a stack up as the state of an LSTM that has read it from the bottom to the top."""

    def __init__(self, input_width: int, width: int, *, depth: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(input_width, width, num_layers=depth)
        self.empty = nn.Parameter(torch.zeros(1, width))

    def forward(self, items: Tensor, lengths: np.ndarray) -> Tensor:
        """All summaries of stacks whose items are known, laid end to end, each bottom first.

        Row 0 is an empty stack, and row i + 1 the stack with item i on top. So to pop is to
        move to an earlier row, and nothing is computed again.
        """
        starts = offsets_of(lengths)
        outputs: list[Tensor] = [self.empty]
        places, filled = np.zeros(len(items) + 1, dtype=np.int64), 1
        for bucket in length_buckets(lengths) if len(items) else ():
            rows, mask = (part.T for part in padded_rows(starts[bucket], lengths[bucket]))
            outputs.append(self.lstm(take(items, rows))[0].flatten(0, 1))
            places[rows[mask] + 1] = filled + np.flatnonzero(mask)
            filled += rows.size
        return take(torch.cat(outputs), places)


class Stacks:
    """Stacks that grow an item at a time, for decoding. `summaries` is (stacks, width)."""

    def __init__(self, network: StackLSTM, count: int) -> None:
        self.network = network
        self.summaries = network.empty.repeat(count, 1)
        self._hidden = self.summaries.new_zeros(network.lstm.num_layers, *self.summaries.shape)
        self._cells = torch.zeros_like(self._hidden)

    def push(self, stacks: np.ndarray, items: Tensor) -> None:
        """Put one item on each of these stacks."""
        if not len(stacks):
            return
        rows = as_index(stacks, items)
        # By hand, since the fused kernel spends longer preparing its weights than on one step.
        for hidden, cells, weights in zip(self._hidden, self._cells, self.network.lstm.all_weights):
            from_item, from_state, item_bias, state_bias = weights
            gates = nn.functional.linear(items, from_item, item_bias).float()
            gates += nn.functional.linear(hidden[rows], from_state, state_bias)
            write, keep, new, show = gates.chunk(4, dim=1)
            cells[rows] = cell = keep.sigmoid() * cells[rows] + write.sigmoid() * new.tanh()
            hidden[rows] = items = show.sigmoid() * cell.tanh()
        self.summaries[rows] = items

    def pop_all(self, stacks: np.ndarray) -> None:
        rows = as_index(stacks, self.summaries)
        self._hidden[:, rows] = self._cells[:, rows] = 0
        self.summaries[rows] = self.network.empty
