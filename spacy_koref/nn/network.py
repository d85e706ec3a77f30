"""The base of the networks that run for every sentence."""

from typing import Any

from torch import nn


class Network(nn.Module):
    """Its layers are plain attributes too. torch finds one only after the ordinary search has
    failed, which on one sentence takes as long as many a layer.
    """

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name in self._modules:
            vars(self)[name] = value
