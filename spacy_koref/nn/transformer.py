"""Attention and a Transformer layer (Vaswani et al. 2017), over padded batches."""

import torch
from torch import Tensor, nn

from .sequences import dropout


def sinusoids(steps: int, like: Tensor) -> Tensor:
    """Position vectors, (steps, width), as wide as the last axis of `like`."""
    half = like.shape[-1] // 2
    rates = 1000 ** -(torch.arange(half, device=like.device) / half)
    angles = torch.arange(steps, device=like.device)[:, None] * rates
    return torch.cat([angles.sin(), angles.cos()], dim=1)


class Attention(nn.Module):
    """Multi-head attention that also gives its weights."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        if width % (2 * heads):
            raise ValueError(f"A width of {width} cannot be split evenly among {heads} heads.")
        self.query = nn.Linear(width, width)
        self.key_and_value = nn.Linear(width, 2 * width)
        self.output = nn.Linear(width, width)
        self.heads = heads

    def remember(self, memory: Tensor) -> Tensor:
        """Keys and values, which may be queried many times: (batch, 2 * heads, m, head width)."""
        return self.key_and_value(memory).unflatten(2, (2 * self.heads, -1)).transpose(1, 2)

    def forward(self, queries: Tensor, remembered: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
        """queries: (batch, n, width). bias: (batch, n, m), very negative where a key is hidden.

        Returns what was read, (batch, n, width), and the weights, (batch, heads, n, m).
        """
        keys, values = remembered.chunk(2, dim=1)
        split = self.query(queries).unflatten(2, (self.heads, -1)).transpose(1, 2)
        scores = (split / keys.shape[3] ** 0.5) @ keys.transpose(2, 3)
        weights = (scores + bias[:, None]).float().softmax(dim=3)
        return self.output((weights @ values).transpose(1, 2).flatten(2)), weights


class FeedForward(nn.Module):
    """Adds what was read to a state, then a residual hidden layer, normalising after each."""

    def __init__(self, width: int, hidden_width: int, dropout: float) -> None:
        super().__init__()
        self.before, self.after = nn.LayerNorm(width), nn.LayerNorm(width)
        self.up, self.down = nn.Linear(width, hidden_width), nn.Linear(hidden_width, width)
        self.dropout = dropout

    def forward(self, states: Tensor, read: Tensor) -> Tensor:
        states = self.before(states + dropout(read, self.dropout, self.training))
        change = self.down(self.up(states).relu())
        return self.after(states + dropout(change, self.dropout, self.training))


class TransformerLayer(nn.Module):
    """An encoder layer, or with `reads_source` a decoder layer."""

    def __init__(
        self, width: int, hidden_width: int, *, heads: int, dropout: float, reads_source: bool
    ) -> None:
        super().__init__()
        self.own = Attention(width, heads)
        self.source = Attention(width, heads) if reads_source else None
        self.norm = nn.LayerNorm(width) if reads_source else nn.Identity()
        self.feed_forward = FeedForward(width, hidden_width, dropout)
        self.dropout = dropout

    def forward(
        self, states: Tensor, bias: Tensor, source: tuple[Tensor, Tensor] | None = None
    ) -> Tensor:
        """`source` is a memory and its bias. Shapes are as in `Attention`."""
        read, _ = self.own(states, self.own.remember(states), bias)
        if self.source is not None and source is not None:
            states = self.norm(states + dropout(read, self.dropout, self.training))
            read, _ = self.source(states, self.source.remember(source[0]), source[1])
        return self.feed_forward(states, read)
