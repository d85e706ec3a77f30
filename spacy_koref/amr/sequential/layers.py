"""The layers that both generating parsers have: their inputs, and generating or copying."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ...nn.sequences import as_index, dropout
from ...nn.syllables import SyllableCNN
from ..embedding import TokenEmbedding
from ..sentence import Sentence
from .copying import CHANNELS
from .inventory import Inventory, Source
from .steps import CONSTANT, NAME, Step

HIDDEN = -1e4
_EMBED_WIDTH = 64
_SYLLABLE_WIDTH = 16
_FILTERS = 32


class Memory(NamedTuple):
    """Encoded sentences, padded."""

    sources: list[Source]
    states: Tensor  # (sentences, tokens, width)
    bias: Tensor  # (sentences, 1, tokens): 0, or HIDDEN for padding
    summary: Tensor  # (sentences, width)
    copies: Tensor  # (sentences, tokens, channels): the numbers of `Source.labels`

    def select(self, rows: list[int]) -> "Memory":
        tensors = (self.states, self.bias, self.summary, self.copies)
        return Memory([self.sources[row] for row in rows], *(tensor[rows] for tensor in tensors))


class History(NamedTuple):
    """Position 0 stands for the empty graph, and position t for the graph after t steps."""

    steps: Sequence[Sequence[Step]]
    embedded: Tensor  # (sentences, positions, width)
    bias: Tensor  # (sentences, positions, tokens): for attending to the sentence


class MorphemeInput(nn.Module):
    """The encoder's vector, embeddings of the form, tag and entity, and a CNN over syllables."""

    def __init__(self, inventory: Inventory, input_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.features = TokenEmbedding(inventory.token_features, _EMBED_WIDTH, dropout=dropout / 2)
        self.syllables = SyllableCNN(_SYLLABLE_WIDTH, _FILTERS)
        self.mix = nn.Linear(input_width + _EMBED_WIDTH + _FILTERS, width)
        self.norm = nn.LayerNorm(width)
        self.dropout = dropout

    def forward(self, vectors: Tensor, sentences: list[Sentence]) -> Tensor:
        """(tokens, input_width) gives (tokens, width)."""
        spelt = self.syllables([token.text for sentence in sentences for token in sentence])
        features = self.features(self.features.number(sentences))
        inputs = torch.cat([vectors, features, spelt], dim=1)
        return self.norm(self.mix(dropout(inputs, self.dropout, self.training)))


class NodeInput(nn.Module):
    """A node's embedding, a CNN over its syllables, and the morphemes that it may come from."""

    def __init__(self, inventory: Inventory, width: int, dropout: float) -> None:
        super().__init__()
        self.labels = inventory.embedded
        self.embeddings = nn.Embedding(len(self.labels), _EMBED_WIDTH)
        self.kinds = nn.Embedding(5, _EMBED_WIDTH)
        for table in (self.embeddings, self.kinds):
            nn.init.normal_(table.weight, std=0.3)
        self.syllables = SyllableCNN(_SYLLABLE_WIDTH, _FILTERS)
        self.mix = nn.Linear(_EMBED_WIDTH + _FILTERS + width, width)
        self.norm = nn.LayerNorm(width)
        # What attention adds for a morpheme that was copied before, and for one just copied.
        self.coverage = nn.Parameter(torch.tensor([-2.0, 0.0]))
        self.dropout = dropout

    def forward(self, memory: Memory, steps: Sequence[Sequence[Step]]) -> History:
        shape = (len(steps), max(map(len, steps)) + 1)
        numbers, kinds = np.zeros((2, *shape), dtype=np.int64)
        origins = np.zeros((*shape, memory.states.shape[1]), dtype=np.float32)
        strings = [""] * numbers.size
        for row, (source, written) in enumerate(zip(memory.sources, steps)):
            for position, (label, repeats) in enumerate(written, 1):
                numbers[row, position] = self.labels[label]
                kind = 1 + label.startswith(NAME) + 2 * label.startswith(CONSTANT)
                kinds[row, position] = 4 if repeats >= 0 else kind
                origins[row, position, source.tokens_of.get(label, [])] = 1
                strings[row * shape[1] + position] = label.removeprefix(NAME).removeprefix(CONSTANT)
        if self.training:
            numbers *= np.random.random(shape) >= self.dropout / 2
        like = memory.states
        copied = as_index(origins, like)
        parts = [
            self.embeddings(as_index(numbers, like)) + self.kinds(as_index(kinds, like)),
            self.syllables(strings).view(*shape, -1),
            copied / copied.sum(dim=2, keepdim=True).clamp(min=1) @ like,
        ]
        embedded = self.norm(
            self.mix(dropout(torch.cat(parts, dim=2), self.dropout, self.training))
        )
        covered = copied.cumsum(dim=1).clamp(max=1) * self.coverage[0] + copied * self.coverage[1]
        return History(steps, embedded, memory.bias + covered)


class PointerGenerator(nn.Module):
    """Mixes generating a label, copying a morpheme, and repeating a node (See et al. 2017)."""

    def __init__(self, inventory: Inventory, width: int, *, repeats: bool) -> None:
        super().__init__()
        self.labels = nn.Linear(width, len(inventory.generated))
        self.switch = nn.Linear(width, 1 + len(CHANNELS) + repeats)

    def forward(
        self, memory: Memory, states: Tensor, attention: Tensor, earlier: Tensor | None = None
    ) -> Tensor:
        """states: (sentences, positions, width). attention: (sentences, positions, tokens).

        Returns probabilities: of each of `Source.labels`, then of repeating each `earlier` step.
        """
        switch = self.switch(states).float().softmax(dim=2)
        generated = self.labels(states).float().softmax(dim=2) * switch[:, :, :1]
        copied = attention[:, :, :, None] * switch[:, :, None, 1 : 1 + len(CHANNELS)]
        count = max(len(source.labels) for source in memory.sources)
        table = nn.functional.pad(generated, (0, count - generated.shape[2]))
        into = memory.copies.flatten(1)[:, None].expand(-1, states.shape[1], -1)
        table = table.scatter_add(2, into, copied.flatten(2))
        return table if earlier is None else torch.cat([table, earlier * switch[:, :, -1:]], dim=2)


class RoleScorer(nn.Module):
    """Biaffine scores of the roles of given edges (Dozat and Manning 2017)."""

    def __init__(self, width: int, roles: int, *, hidden_width: int = 48) -> None:
        super().__init__()
        self.child, self.parent = nn.Linear(width, hidden_width), nn.Linear(width, hidden_width)
        self.bilinear = nn.Linear(hidden_width, roles * hidden_width)
        self.linear = nn.Linear(hidden_width, roles)
        nn.init.zeros_(self.bilinear.weight)

    def forward(self, children: Tensor, parents: Tensor) -> Tensor:
        """Two of (edges, width) give (edges, roles)."""
        child, parent = self.child(children).relu(), self.parent(parents).relu()
        products = self.bilinear(child).unflatten(1, (-1, parent.shape[1])) * parent[:, None]
        return (products.sum(dim=2) + self.linear(child)).float()
