"""A layer's weights in the form that its kernel takes, kept from one prediction to the next.

For one sentence, joining the weights and casting them to bfloat16 costs more than using them.
"""

from collections.abc import Callable
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn


class _Kept(NamedTuple):
    stamp: list[Any]
    weights: list[Tensor]  # those that the stamp describes
    ready: list[Any]  # what was made from them


_kept: "WeakKeyDictionary[nn.Module, _Kept]" = WeakKeyDictionary()


def prepared_weights(layer: nn.Module, prepare: Callable[..., list[Any]]) -> list[Any]:
    """`prepare(*weights)`, for a layer with no sublayers."""
    weights = _weights_of(layer)
    if torch.is_grad_enabled() or not weights[0].is_cpu or torch.compiler.is_compiling():
        return prepare(*weights)
    is_reduced = torch.is_autocast_enabled("cpu")
    return kept_weights(layer, prepare, torch.get_autocast_dtype("cpu") if is_reduced else None)


def kept_weights(
    layer: nn.Module, prepare: Callable[..., list[Any]], dtype: torch.dtype | None = None
) -> list[Any]:
    """The same, for a prediction on the CPU. It is redone only when a weight changes.

    Whatever writes into a weight without torch must call `forget_prepared`.
    """
    stamp: list[Any] = [prepare, dtype]
    try:
        for weight in layer._parameters.values():
            if weight is not None:
                stamp += weight.data_ptr(), weight._version
    except RuntimeError:  # made in inference mode, it has no version to tell a change by
        stamp.append(object())
    if (kept := _kept.get(layer)) is None or kept.stamp != stamp:
        # Holding the weights keeps new ones from being given their addresses.
        weights = [weight.detach() for weight in _weights_of(layer)]
        ready = prepare(*(weight.to(dtype or weight.dtype) for weight in weights))
        kept = _kept[layer] = _Kept(stamp, weights, ready)
    return kept.ready


def _weights_of(layer: nn.Module) -> list[Tensor]:
    return [weight for weight in layer._parameters.values() if weight is not None]


def forget_prepared(module: nn.Module) -> None:
    """Raising the weights' versions instead would fail a backward pass that is still to come."""
    for layer in module.modules():
        if any(weight.requires_grad for weight in _weights_of(layer)):
            _kept.pop(layer, None)
