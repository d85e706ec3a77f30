"""Frozen BERT layers on a CPU, over windows laid end to end: with no padding, and no mask."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from .linear import blocked_linear

# Hugging Face models whose layers have the parts that `_run_layer` names.
BERT_MODELS = ("bert", "camembert", "electra", "roberta", "xlm-roberta")
_BLOCK_ROWS = 512  # stays in the processor's cache


def run_frozen(layers: Iterable[nn.Module], hidden: Tensor, lengths: list[int]) -> list[Tensor]:
    """The input, (rows, width), and the output of each layer. A window attends to itself."""
    states = [hidden]
    for layer in layers:
        states.append(_run_layer(layer, states[-1], lengths))
    return states


def _run_layer(layer: Any, hidden: Tensor, lengths: list[int]) -> Tensor:
    own, mixing = layer.attention.self, layer.attention.output
    shape = len(hidden), own.num_attention_heads, -1
    parts = [blocked_linear(part, hidden).view(shape) for part in (own.query, own.key, own.value)]
    attended = torch.cat([_attend(*each) for each in zip(*(p.split(lengths) for p in parts))])
    outputs = []
    for block, seen in zip(hidden.split(_BLOCK_ROWS), attended.split(_BLOCK_ROWS)):
        block = mixing.LayerNorm(block + blocked_linear(mixing.dense, seen))
        wide = blocked_linear(layer.intermediate.dense, block)
        change = blocked_linear(layer.output.dense, layer.intermediate.intermediate_act_fn(wide))
        outputs.append(layer.output.LayerNorm(block + change))
    return torch.cat(outputs)


def _attend(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    """Each is (rows, heads, width). In bfloat16, this is faster than torch's fused kernel."""
    scores = (queries * queries.shape[2] ** -0.5).transpose(0, 1) @ keys.permute(1, 2, 0)
    return (scores.softmax(dim=2) @ values.transpose(0, 1)).transpose(0, 1).flatten(1)
