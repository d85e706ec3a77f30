"""A linear layer that predicts with oneDNN, in blocks of a few fixed sizes."""

from functools import cache

import torch
from torch import Tensor, nn

from .prepared import prepared_weights

_BLOCK_ROWS = (32, 128, 512)


class Linear(nn.Linear):
    """With weights packed once, oneDNN is up to three times as fast as torch's own product. Its
    kernel is compiled for each new shape, which takes longer than the product, so shapes are few.
    """

    def forward(self, inputs: Tensor) -> Tensor:
        return blocked_linear(self, inputs)


def blocked_linear(layer: nn.Linear, inputs: Tensor) -> Tensor:
    has_kernel = inputs.is_cpu and _has_onednn(bfloat16=torch.is_autocast_enabled("cpu"))
    if torch.is_grad_enabled() or not (has_kernel and inputs.numel()):
        return nn.functional.linear(inputs, layer.weight, layer.bias)
    weight, *bias = prepared_weights(layer, _packed)
    rows = inputs.reshape(-1, layer.in_features).to(weight.dtype)

    def product(block: Tensor) -> Tensor:
        count = block.shape[0]
        if count not in _BLOCK_ROWS:
            size = next(size for size in _BLOCK_ROWS if size > count)
            block = torch.constant_pad_nd(block, (0, 0, 0, size - count))
        own = bias[0] if bias else None
        return torch.ops.mkldnn._linear_pointwise.default(block, weight, own, "none", [], "")[
            :count
        ]

    if rows.shape[0] <= _BLOCK_ROWS[-1]:
        outputs = product(rows)
    else:
        outputs = torch.cat([*map(product, rows.split(_BLOCK_ROWS[-1]))])
    return outputs if inputs.ndim == 2 else outputs.view(*inputs.shape[:-1], layer.out_features)


@cache
def _has_onednn(*, bfloat16: bool) -> bool:
    if not torch.backends.mkldnn.is_available():
        return False
    return not bfloat16 or torch.ops.mkldnn._is_mkldnn_bf16_supported()


def _packed(weight: Tensor, *bias: Tensor) -> list[Tensor]:
    return [torch.ops.mkldnn._reorder_linear_weight(weight, _BLOCK_ROWS[-1]), *bias]
