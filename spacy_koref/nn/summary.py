"""One vector for a whole sequence."""

import numpy as np
import torch
from torch import Tensor

from .recurrent import BiRNN
from .sequences import offsets_of, take


def summarize(reader: BiRNN, inputs: Tensor, lengths: np.ndarray) -> Tensor:
    """The state in which each direction ends, side by side: (sequences, width)."""
    ahead, behind = reader(inputs, lengths).chunk(2, dim=1)
    starts = offsets_of(lengths)
    return torch.cat([take(ahead, starts + lengths - 1), take(behind, starts)], dim=1)
