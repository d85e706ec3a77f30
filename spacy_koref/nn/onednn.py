"""oneDNN's kernels on weights that are packed once. These are the operators that torch's own
compiler emits; its plain layers pack the weights anew on every call.
"""

from functools import cache

import torch
from torch import Tensor

_LSTM_MODE = 2
_USUAL_ROWS = 512
_USUAL_LANES = 32, 1  # steps and lanes; the packing serves any


def can_predict(inputs: Tensor) -> bool:
    if torch.is_grad_enabled() or not inputs.is_cpu or inputs.dtype == torch.float64:
        return False
    if torch.compiler.is_compiling():
        return False
    return inputs.numel() > 0 and is_available(torch.is_autocast_enabled("cpu"))


@cache
def is_available(bfloat16: bool) -> bool:
    if not torch.backends.mkldnn.is_available():
        return False
    return not bfloat16 or torch.ops.mkldnn._is_mkldnn_bf16_supported()


def pack_linear(weight: Tensor, *bias: Tensor) -> list[Tensor]:
    return [torch.ops.mkldnn._reorder_linear_weight(weight, _USUAL_ROWS), *bias]


def linear(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise.default(rows, weight, bias, "none", [], "")


def pack_lstm(weights: Tensor, recurrent: Tensor, *biases: Tensor) -> list[Tensor]:
    shape = [*_USUAL_LANES, weights.shape[1]]
    reorder = torch.ops.mkldnn._reorder_mkldnn_rnn_layer_weight
    return [*reorder(weights, recurrent, recurrent.shape[1], False, True, False, shape), *biases]


def lstm(inputs: Tensor, packed: list[Tensor], *, reverse: bool) -> Tensor:
    """One direction of one layer, over (steps, lanes, width)."""
    width = packed[-1].shape[0] // 4
    zeros = inputs.new_zeros(inputs.shape[1], width)
    # One layer with biases, of a bidirectional LSTM, steps first, not in training.
    layer = _LSTM_MODE, width, 1, True, True, False, False
    return torch.ops.aten.mkldnn_rnn_layer.default(
        inputs, *packed, zeros, zeros, reverse, [], *layer
    )[0]
