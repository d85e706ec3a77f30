"""A linear layer that predicts in blocks of a few fixed sizes."""

import torch
from torch import Tensor, nn

from .prepared import prepared_weights

_BLOCK_ROWS = (32, 128, 512)


class Linear(nn.Linear):
    """The CPU's bfloat16 kernel is compiled for each new shape, which takes longer than the
    product itself. Blocks also stay in the processor's cache.
    """

    def forward(self, inputs: Tensor) -> Tensor:
        return blocked_linear(self, inputs)


def blocked_linear(layer: nn.Linear, inputs: Tensor) -> Tensor:
    if layer.training or not (inputs.is_cpu and torch.is_autocast_enabled("cpu")):
        return nn.functional.linear(inputs, layer.weight, layer.bias)
    weights = prepared_weights(layer, lambda *weights: [*weights])

    def product(block: Tensor) -> Tensor:
        return nn.functional.linear(block, *weights)

    *blocks, last = inputs.reshape(-1, layer.in_features).split(_BLOCK_ROWS[-1])
    spare = next(rows for rows in _BLOCK_ROWS if rows >= len(last)) - len(last)
    tail = product(nn.functional.pad(last, (0, 0, 0, spare)))[: len(last)]
    outputs = torch.cat([*map(product, blocks), tail]) if blocks else tail
    return outputs.view(*inputs.shape[:-1], layer.out_features)
