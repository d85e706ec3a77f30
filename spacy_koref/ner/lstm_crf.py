"""The BiLSTM-CRF of Lample et al. (2016)."""

from functools import partial

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.util import registry
from torch import Tensor, nn

from ..glue.model import TaskModel, Tok2Vec, task_model
from ..glue.shim import Precision
from ..nn.crf import CRF
from ..nn.linear import Linear
from ..nn.network import Network
from ..nn.recurrent import BiRNN
from ..nn.sequences import (
    as_array,
    as_index,
    blocks_of,
    dropout,
    joined,
    joined_inputs,
    offsets_of,
    padded_rows,
    take,
)
from ..words import all_sentence_lengths
from .patterns import PatternScorer
from .tagging import UNKNOWN, Entity, allowed_transitions, entities_by_doc, make_legal, tag_count

_PATTERN_SHARE = 1 / 3


@registry.architectures("spacy_koref.LSTMCRF.v1")
def build_lstm_crf(
    tok2vec: Tok2Vec,
    width: int = 200,
    depth: int = 1,
    hidden_width: int = 128,
    dropout: float = 0.25,
    crf: bool = True,
    precision: Precision = "auto",
    pattern_rows: int = 0,
) -> TaskModel:
    """With `depth` 0 the BiLSTM is the encoder's own. Without `crf` each tag is chosen alone.

    With `pattern_rows`, a table of that many hashed patterns gives a second score for each tag.
    """
    if pattern_rows < 0:
        raise ValueError(f"pattern_rows is 0 for no patterns, or above it, not {pattern_rows}.")
    factory = partial(
        LSTMCRF,
        width=width,
        depth=depth,
        hidden_width=hidden_width,
        dropout=dropout,
        crf=crf,
        pattern_rows=pattern_rows,
    )
    return task_model("lstm_crf", tok2vec, factory, precision)


class LSTMCRF(Network):
    """A Doc is its own input, and its target is a tag for each token."""

    def __init__(
        self,
        *,
        input_width: int,
        labels: int,
        width: int,
        depth: int,
        hidden_width: int,
        dropout: float,
        crf: bool = True,
        pattern_rows: int = 0,
    ) -> None:
        super().__init__()
        self.context = BiRNN(input_width, width, depth=depth, dropout=dropout)
        self.hidden = Linear(self.context.output_width, hidden_width)
        self.output = Linear(hidden_width, tag_count(labels))
        self.patterns = PatternScorer(pattern_rows, tag_count(labels)) if pattern_rows else None
        self.crf = CRF(allowed_transitions(labels)) if crf else None
        self.dropout = dropout

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        states = dropout(self.context(vectors, lengths), self.dropout, self.training)
        return self.output(self.hidden(states).tanh()).float()

    def emissions(
        self, vectors: list[Tensor], docs: list[Doc], lengths: np.ndarray
    ) -> list[Tensor]:
        """Each scorer's (tokens, tags)."""
        table = joined_inputs(vectors)
        blocks = ((table[rows], torch.from_numpy(lengths[own])) for own, rows in blocks_of(lengths))
        scores = joined([self(*block) for block in blocks])
        return [scores] if self.patterns is None else [scores, self.patterns.score(docs)]

    def loss(self, vectors: list[Tensor], docs: list[Doc], targets: list[np.ndarray]) -> Tensor:
        """Each scorer learns the task alone: trained as a sum, one would lean on the other."""
        lengths = all_sentence_lengths(docs)
        scores = self.emissions(vectors, docs, lengths)
        emissions = torch.cat(scores)
        lengths, tags = np.tile(lengths, len(scores)), np.concatenate(targets * len(scores))
        if self.crf is None:
            return nn.functional.cross_entropy(
                emissions, as_index(tags, emissions), ignore_index=UNKNOWN, reduction="sum"
            )
        rows, mask = padded_rows(offsets_of(lengths), lengths)
        emissions = take(emissions, rows)
        gold = np.where(mask, tags[rows], UNKNOWN)[:, :, None]
        possible = (gold == np.arange(emissions.shape[2])) | (gold == UNKNOWN)
        return self.crf.loss(emissions, as_index(possible, emissions), as_index(mask, emissions))

    def predict(self, vectors: list[Tensor], docs: list[Doc]) -> list[list[Entity]]:
        lengths = all_sentence_lengths(docs)
        return entities_by_doc(self.decode(self.scores(vectors, docs, lengths), lengths), docs)

    def scores(self, vectors: list[Tensor], docs: list[Doc], lengths: np.ndarray) -> Tensor:
        """The scorers' joint (tokens, tags)."""
        emissions, *patterns = self.emissions(vectors, docs, lengths)
        return emissions.lerp(patterns[0], _PATTERN_SHARE) if patterns else emissions

    def decode(
        self, emissions: Tensor, lengths: np.ndarray, transitions: Tensor | None = None
    ) -> np.ndarray:
        if self.crf is None:
            return make_legal(as_array(emissions.argmax(dim=1)), offsets_of(lengths))
        return self.crf.decode(emissions, lengths, transitions)
