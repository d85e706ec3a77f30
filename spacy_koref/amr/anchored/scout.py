"""Which runs are worth reading: each token guesses the length of the node that it starts."""

import numpy as np
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from ...nn.linear import Linear
from ...nn.sequences import as_index, offsets_of
from .spelling import MAX_NAME_TOKENS, Extent

_LEAST_CHANCE = 0.01


class RunScout(nn.Module):
    def __init__(self, input_width: int) -> None:
        super().__init__()
        self.sizes = Linear(input_width, MAX_NAME_TOKENS + 1)

    def loss(self, states: Tensor, sizes: np.ndarray) -> Tensor:
        """sizes: (tokens,), 0 where no node starts; or (tokens, sizes), the chance of each."""
        return cross_entropy(self.sizes(states).float(), as_index(sizes, states), reduction="sum")

    def plausible_runs(self, states: Tensor, lengths: np.ndarray) -> list[list[Extent]]:
        """Those of each sentence. states: (tokens, input_width)."""
        chances = self.sizes(states).softmax(dim=1)[:, 1:].cpu().numpy()
        tokens, last = np.nonzero(chances > _LEAST_CHANCE)
        sentences = np.repeat(np.arange(len(lengths)), lengths)[tokens]
        starts = tokens - offsets_of(lengths)[sentences]
        runs: list[list[Extent]] = [[] for _ in lengths]
        table = np.stack([sentences, starts, starts + last + 1], axis=1)
        for sentence, start, end in table[table[:, 2] <= lengths[sentences]].tolist():
            runs[sentence].append((start, end))
        return runs
