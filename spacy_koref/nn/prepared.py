"""A layer's weights in the form that its kernel takes, kept from one prediction to the next.

For one sentence, joining the weights and casting them to bfloat16 costs more than using them.
"""

from collections.abc import Callable
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn


class _Kept(NamedTuple):
    stamp: Any
    weights: list[Tensor]  # those that the stamp describes
    ready: list[Any]  # what was made from them


_kept: "WeakKeyDictionary[nn.Module, _Kept]" = WeakKeyDictionary()


def prepared_weights(layer: nn.Module, prepare: Callable[..., list[Any]]) -> list[Any]:
    """`prepare(*weights)`, for a layer with no sublayers. It is redone when a weight changes.

    Whatever writes into a weight without torch must call `forget_prepared`.
    """
    weights = [weight for weight in layer._parameters.values() if weight is not None]
    if torch.is_grad_enabled() or not weights[0].is_cpu or torch.compiler.is_compiling():
        return prepare(*weights)
    dtype = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else None
    cast = (weight.detach().to(dtype or weight.dtype) for weight in weights)
    if weights[0].is_inference():  # it has no version to tell a change by
        return prepare(*cast)
    stamp = prepare, dtype, [(weight.data_ptr(), weight._version) for weight in weights]
    if (kept := _kept.get(layer)) is None or kept.stamp != stamp:
        ready = prepare(*cast)
        # Holding the weights keeps new ones from being given their addresses.
        kept = _kept[layer] = _Kept(stamp, [weight.detach() for weight in weights], ready)
    return kept.ready


def forget_prepared(module: nn.Module) -> None:
    """Raising the weights' versions instead would fail a backward pass that is still to come."""
    for layer in module.modules():
        _kept.pop(layer, None)
