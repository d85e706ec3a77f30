"""A linear layer that predicts with our kernels, or with oneDNN in blocks of a few fixed sizes."""

import torch
from torch import Tensor, nn

from . import compiled, onednn
from .prepared import prepared_weights
from .sequences import joined

_BLOCK_ROWS = (32, 128, 512, 2048)
_MOST_PADDED = 512


class Linear(nn.Linear):
    """With weights packed once, oneDNN is up to three times as fast as torch's own product. Its
    kernel is compiled for each new shape, which takes longer than the product, so shapes are few.
    """

    def __call__(self, inputs: Tensor) -> Tensor:
        """A compiled product of a few rows takes less time than torch's search for hooks."""
        return compiled.linear(self, inputs) if compiled.is_chosen() else super().__call__(inputs)

    def forward(self, inputs: Tensor) -> Tensor:
        return blocked_linear(self, inputs)


def blocked_linear(layer: nn.Linear, inputs: Tensor) -> Tensor:
    if compiled.is_chosen():
        return compiled.linear(layer, inputs)
    if not onednn.can_predict(inputs):
        return nn.functional.linear(inputs, layer.weight, layer.bias)
    weight, *bias = prepared_weights(layer, onednn.pack_linear)
    rows = inputs.reshape(-1, layer.in_features).to(weight.dtype)

    sizes = _block_sizes(rows.shape[0])
    blocks = [rows] if len(sizes) == 1 else rows.split(sizes)
    outputs = joined([_product(block, weight, *bias) for block in blocks])
    return outputs if inputs.ndim == 2 else outputs.view(*inputs.shape[:-1], layer.out_features)


def _product(block: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    if (count := block.shape[0]) in _BLOCK_ROWS:
        return onednn.linear(block, weight, bias)
    size = next(size for size in _BLOCK_ROWS if size > count)
    return _product(torch.constant_pad_nd(block, (0, 0, 0, size - count)), weight, bias)[:count]


def _block_sizes(rows: int) -> list[int]:
    largest, rest = divmod(rows, _BLOCK_ROWS[-1])
    middling, last = divmod(rest, _MOST_PADDED)
    return [_BLOCK_ROWS[-1]] * largest + [_MOST_PADDED] * middling + [last] * (last > 0)
