"""Choosing between float32 and bfloat16."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch


def autocast(device: torch.device, *, to_bfloat16: bool) -> AbstractContextManager[Any]:
    """torch's own costs as much as a small layer, even where it changes nothing."""
    if not to_bfloat16 and not torch.is_autocast_enabled(device.type):
        return nullcontext()
    return torch.autocast(device.type, torch.bfloat16, to_bfloat16)
