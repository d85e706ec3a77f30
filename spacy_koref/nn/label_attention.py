"""Label attention (Cui and Zhang 2019): each token attends to embeddings of the labels."""

import torch
from torch import Tensor, nn

from .linear import Linear


class LabelAttention(nn.Module):
    """Several independent label sets of one size, attended to at once."""

    def __init__(self, width: int, *, sets: int, labels: int) -> None:
        super().__init__()
        self.query = Linear(width, width)
        self.embeddings = nn.Parameter(torch.randn(sets, labels, width) * 0.5)

    def forward(self, states: Tensor) -> Tensor:
        """states: (tokens, width). Scaled dot products, (tokens, sets, labels)."""
        sets, labels, width = self.embeddings.shape
        scores = self.query(states).relu() @ self.embeddings.flatten(0, 1).T
        return scores.float().view(-1, sets, labels) / width**0.5

    def attend(self, states: Tensor) -> Tensor:
        """The label embeddings that each token expects, summed over the sets: (tokens, width)."""
        return self(states).softmax(dim=2).flatten(1) @ self.embeddings.flatten(0, 1)
