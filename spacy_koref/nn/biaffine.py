"""Biaffine scoring of pairs (Dozat and Manning 2017)."""

import torch
from torch import Tensor, nn

from .linear import Linear
from .network import Network
from .precision import autocast


class Biaffine(Network):
    """Scores every dependent against every head."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = Linear(width, width)
        nn.init.zeros_(self.project.weight)
        nn.init.zeros_(self.project.bias)

    def forward(self, dependents: Tensor, heads: Tensor) -> Tensor:
        """(batch, n, width) and (batch, m, width) give (batch, n, m)."""
        projected = self.project(dependents).float()
        # In bfloat16, a CPU would compile and keep a kernel for each length of sentence.
        with autocast(heads.device, to_bfloat16=False):
            return torch.bmm(projected, heads.float().transpose(1, 2))
