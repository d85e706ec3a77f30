"""What the coreference networks take and give, and the part that they share."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ...nn.linear import Linear
from ...nn.sequences import as_index
from ..features.protocol import CandidateAnalysis
from ..links import Link

UNMARKED = -1


class Candidates(NamedTuple):
    extents: np.ndarray  # (candidates, 2) tokens
    analysis: CandidateAnalysis | None
    speakers: np.ndarray | None = None  # a number for each candidate, if the model asks


class Gold(NamedTuple):
    entities: np.ndarray  # each candidate's entity, or UNMARKED
    scope: int | None  # None where only the links are known, as in silver data
    is_complete: bool  # whether an unmarked candidate is known to refer to nothing


class Resolution(NamedTuple):
    candidates: Candidates
    options: list[Link]  # sorted by mention; probabilities given that it is a mention
    is_mention: np.ndarray  # a probability for each candidate


class MentionFilter(nn.Module):
    """How likely each candidate is to be a mention.

    Corpora differ in what they mark, so each scope has its own output and trains only that. A
    text is then judged by the scopes of the corpora that it resembles.
    """

    def __init__(self, *, token_width: int, width: int, scopes: int) -> None:
        super().__init__()
        self.marks = Linear(width, scopes)
        self.resembles = Linear(token_width, scopes)

    def forward(
        self, vectors: list[Tensor], candidates: Tensor, counts: list[int]
    ) -> list[np.ndarray]:
        """Each Doc's probabilities. `candidates` has `counts` rows for each Doc, end to end."""
        texts = self.resembles(torch.stack([tokens.mean(dim=0) for tokens in vectors])).float()
        marks = self.marks(candidates).float().split(counts)
        return [
            (own.sigmoid() * text.softmax(dim=0)).sum(dim=1).cpu().numpy()
            for own, text in zip(marks, texts)
        ]

    def loss(self, tokens: Tensor, candidates: Tensor, gold: Gold) -> Tensor:
        if gold.scope is None:
            return tokens.new_zeros(())
        marks = self.marks(candidates)[:, gold.scope].float()
        marked = as_index(gold.entities != UNMARKED, marks).float()
        # Excerpts too, so that a short text is judged no more surely than it can be.
        texts = torch.stack([tokens.mean(dim=0), *(part.mean(dim=0) for part in tokens.split(40))])
        resembles = self.resembles(texts.detach()).float()
        wanted = as_index(np.full(len(texts), gold.scope), resembles)
        return binary_cross_entropy_with_logits(marks, marked, reduction="sum") + cross_entropy(
            resembles, wanted, reduction="sum", label_smoothing=0.05
        )
