"""BERT layers on a CPU, over windows laid end to end: with no padding, and no mask."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from .linear import blocked_linear
from .sequences import by_block, dropout

# Hugging Face models whose layers have the parts that `_run_layer` names.
BERT_MODELS = ("bert", "camembert", "electra", "roberta", "xlm-roberta")
_BLOCK_ROWS = 512  # stays in the processor's cache


def run_unpadded(layers: Iterable[nn.Module], hidden: Tensor, lengths: list[int]) -> list[Tensor]:
    """The input, (rows, width), and the output of each layer. A window attends to itself."""
    states = [hidden]
    for layer in layers:
        states.append(_run_layer(layer, states[-1], lengths))
    return states


def _run_layer(layer: Any, hidden: Tensor, lengths: list[int]) -> Tensor:
    own = layer.attention.self
    shape = len(hidden), own.num_attention_heads, -1
    parts = [blocked_linear(part, hidden).view(shape) for part in (own.query, own.key, own.value)]
    windows = zip(*(part.split(lengths) for part in parts))
    attended = torch.cat([_attend(own.dropout, *each) for each in windows])
    return by_block(partial(_feed_forward, layer), hidden, attended, rows=_BLOCK_ROWS)


def _attend(hide: nn.Dropout, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    """Each is (rows, heads, width). In bfloat16, this is faster than torch's fused kernel."""
    scores = (queries * queries.shape[2] ** -0.5).transpose(0, 1) @ keys.permute(1, 2, 0)
    weights = dropout(scores.softmax(dim=2), hide.p, hide.training)
    return (weights @ values.transpose(0, 1)).transpose(0, 1).flatten(1)


def _feed_forward(layer: Any, hidden: Tensor, attended: Tensor) -> Tensor:
    hidden = _add_change(layer.attention.output, hidden, attended)
    wide = blocked_linear(layer.intermediate.dense, hidden)
    return _add_change(layer.output, hidden, layer.intermediate.intermediate_act_fn(wide))


def _add_change(part: Any, hidden: Tensor, inputs: Tensor) -> Tensor:
    change = dropout(blocked_linear(part.dense, inputs), part.dropout.p, part.training)
    return part.LayerNorm(hidden + change)
