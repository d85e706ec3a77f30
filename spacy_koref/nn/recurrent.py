"""Bidirectional recurrent layers over sequences laid end to end."""

import heapq
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.func import functional_call

from . import compiled, onednn
from .network import Network
from .prepared import prepared_weights
from .sequences import Index, as_array, as_index, blocks_of, dropout, joined, offsets_of, take

_BLOCK_STEPS = 8192  # bounds the kernel's memory
# The kernel is compiled and kept for each shape, so there are few.
_LANE_COUNTS = (1, 2, 4, 8, 16, 32)
_STEP_UNIT = 8
_MOST_PADDING = 1.3  # more lanes are that much faster, though some run out early
_FLAG_WIDTH = 8
_SHUT = -1e4


class BiRNN(Network):
    """Stacked BiLSTM or BiGRU layers, with residual links where the widths allow.

    torch's fused CPU kernel takes no packed sequences, and padding would waste a third of its time.
    So sequences queue up in a few long lanes, with a step between them that clears the state.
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
        self.dropout, self.is_lstm = dropout, cell is nn.LSTM

    def forward(self, inputs: Tensor, lengths: Index) -> Tensor:
        """inputs: (steps, input_width), where steps is the sum of `lengths`."""
        if not len(self.forwards):
            return inputs
        if torch.compiler.is_compiling():
            return self._run(inputs, _one_lane(as_index(lengths, inputs), inputs.shape[0]))
        lengths = as_array(lengths) if isinstance(lengths, Tensor) else lengths
        if compiled.is_chosen() and self.is_lstm:
            return self._run_compiled(inputs, lengths)
        blocks = blocks_of(lengths, _BLOCK_STEPS)
        return joined([self._run(inputs[rows], _fill_lanes(lengths[own])) for own, rows in blocks])

    def _run(self, inputs: Tensor, lanes: "_Lanes") -> Tensor:
        for depth, (forward, backward) in enumerate(zip(self.forwards, self.backwards)):
            flagged = _with_clearing_row(dropout(inputs, self.dropout, self.training))
            outputs = take(_run_lanes(forward, backward, take(flagged, lanes.rows)), lanes.places)
            inputs = inputs + outputs if depth else outputs
        return inputs

    def _run_compiled(self, inputs: Tensor, lengths: np.ndarray) -> Tensor:
        for depth, (forward, backward) in enumerate(zip(self.forwards, self.backwards)):
            outputs = compiled.bilstm(forward, backward, inputs, lengths)
            inputs = outputs.add_(inputs) if depth else outputs
        return inputs


class _Lanes(NamedTuple):
    rows: Index  # (steps, lanes): each step's input
    places: Index  # each input's step and lane, as one number


def _fill_lanes(lengths: np.ndarray) -> _Lanes:
    total = int(lengths.sum())
    wanted = _MOST_PADDING * total / lengths.max()
    count = max(count for count in _LANE_COUNTS if count <= wanted)
    # Each sequence, longest first, joins the shortest lane. A lane's key is its next place.
    free = list(range(count, 2 * count))
    firsts, order = np.empty_like(lengths), np.argsort(-lengths, kind="stable")
    firsts[order] = [
        heapq.heapreplace(free, free[0] + (length + 1) * count)
        for length in lengths[order].tolist()
    ]
    needed = max(free) // count
    unit = max(_STEP_UNIT, 2 ** (needed.bit_length() - 5))  # a sixteenth at most is waste
    steps = -(-needed // unit) * unit
    inputs = np.arange(total)
    places = np.repeat(firsts - offsets_of(lengths) * count, lengths) + inputs * count
    rows = np.full((steps, count), total)
    rows.flat[places] = inputs
    return _Lanes(rows, places)


def _one_lane(lengths: Tensor, total: int) -> _Lanes:
    """In tensors alone, and with no shape that depends on their values, so it can be exported."""
    inputs = torch.arange(total, device=lengths.device)
    is_first = inputs.new_zeros(total).index_put(
        (lengths.cumsum(0) - lengths,), torch.ones_like(lengths)
    )
    places = inputs + is_first.cumsum(0)
    rows = inputs.new_full((total + lengths.shape[0],), total).index_put((places,), inputs)
    return _Lanes(rows[:, None], places)


def _with_clearing_row(inputs: Tensor) -> Tensor:
    """Adds columns of zeros, and a last row that is zero but for a flag in the last of them."""
    flagged = nn.functional.pad(inputs, (0, _FLAG_WIDTH, 0, 1))
    flagged[-1, -1] = 1
    return flagged


def _run_lanes(forward: nn.Module, backward: nn.Module, inputs: Tensor) -> Tensor:
    """Both directions side by side: (steps * lanes, width)."""
    assert isinstance(forward, nn.RNNBase)
    if isinstance(forward, nn.LSTM) and onednn.can_predict(inputs):
        ahead, behind = prepared_weights(forward, _packed), prepared_weights(backward, _packed)
        inputs = inputs.to(ahead[0].dtype)
        halves = (
            onednn.lstm(inputs, ahead, reverse=False),
            onednn.lstm(inputs, behind, reverse=True),
        )
        return torch.cat(halves, dim=2).flatten(0, 1)
    weights = [*prepared_weights(forward, _with_flag), *prepared_weights(backward, _with_flag)]
    if inputs.is_cuda:
        return _run_as_one_layer(forward, weights, inputs).flatten(0, 1)
    zeros = inputs.new_zeros(2, inputs.shape[1], forward.hidden_size)
    settings = (True, 1, 0.0, forward.training, True, False)  # biases, one layer, two directions
    if isinstance(forward, nn.LSTM):
        return torch.lstm(inputs, (zeros, zeros), weights, *settings)[0].flatten(0, 1)
    return torch.gru(inputs, zeros, weights, *settings)[0].flatten(0, 1)


def _run_as_one_layer(like: nn.RNNBase, weights: list[Tensor], inputs: Tensor) -> Tensor:
    """cuDNN wants the weights in one block. A torch layer moves them there, so it gets copies."""
    cell = nn.LSTM if isinstance(like, nn.LSTM) else nn.GRU
    layer = cell(inputs.shape[2], like.hidden_size, bidirectional=True, device="meta")
    copies = {name: weight.clone() for (name, _), weight in zip(layer.named_parameters(), weights)}
    return functional_call(layer.train(like.training), copies, inputs)[0]


def flatten_recurrent(module: nn.Module) -> None:
    """Put each recurrent layer's weights back into one block. This does nothing without cuDNN."""
    for layer in module.modules():
        if isinstance(layer, nn.RNNBase):
            layer.flatten_parameters()


def _packed(*weights: Tensor) -> list[Tensor]:
    return onednn.pack_lstm(*_with_flag(*weights))


def _with_flag(weights: Tensor, recurrent: Tensor, bias: Tensor, other: Tensor) -> list[Tensor]:
    """The flag shuts the first two gates, which leaves a state of zeros."""
    flag = bias.new_zeros(len(bias), _FLAG_WIDTH)
    flag[:, -1] = -bias
    flag[: 2 * recurrent.shape[1], -1] = _SHUT
    return [torch.cat([weights, flag], dim=1), recurrent, bias, other]
