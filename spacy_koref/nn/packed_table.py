"""A frozen table of vectors at four bits a number."""

import numpy as np
import torch
from torch import Tensor, nn

from .sequences import as_array, take

# The step, in standard deviations, at which 16 levels fit a normal distribution best.
_STEP = 0.335


class PackedTable(nn.Module):
    """Looks vectors up by integer key. An unknown key gives zeros."""

    keys: Tensor
    packed: Tensor
    steps: Tensor

    def __init__(self, rows: int, width: int) -> None:
        super().__init__()
        self.register_buffer("keys", torch.full((max(rows, 1),), -1))
        self.register_buffer("packed", torch.zeros(max(rows, 1), width // 2, dtype=torch.uint8))
        self.register_buffer("steps", torch.zeros(width))

    def fill(self, sorted_keys: np.ndarray, vectors: np.ndarray) -> None:
        """Store centred vectors. Strong axes are damped, so that they do not drown the rest."""
        spread = vectors.std(axis=0) + 1e-9
        levels = np.floor(vectors / (spread * _STEP) + 8).clip(0, 15).astype(np.uint8)
        low, high = np.split(levels, 2, axis=1)
        self.keys.copy_(torch.from_numpy(sorted_keys))
        self.packed.copy_(torch.from_numpy(low | high << 4))
        self.steps.copy_(torch.from_numpy(_STEP * 0.6 * (spread / spread.mean()) ** 0.75))

    def find(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The arguments of `forward`."""
        known = as_array(self.keys)
        rows = known[:-1].searchsorted(keys)
        return rows, (known[rows] == keys)[:, None].astype(np.float32)

    def forward(self, rows: Tensor, is_known: Tensor) -> Tensor:
        packed = take(self.packed, rows)
        levels = torch.cat([packed & 15, packed >> 4], dim=1).float()
        return (levels - 7.5) * self.steps * is_known
