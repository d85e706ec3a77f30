"""The BiLSTM-CRF of Lample et al. (2016)."""

from functools import partial

import numpy as np
import torch
from spacy.util import registry
from torch import Tensor, nn

from ..glue.model import TaskModel, Tok2Vec, task_model
from ..glue.shim import Precision
from ..nn.crf import CRF
from ..nn.linear import Linear
from ..nn.recurrent import BiRNN
from ..nn.sequences import as_index, dropout, length_buckets, offsets_of, padded_rows, take
from .tagging import UNKNOWN, Entity, allowed_transitions, make_legal, read_entities, tag_count


@registry.architectures("spacy_koref.LSTMCRF.v1")
def build_lstm_crf(
    tok2vec: Tok2Vec,
    width: int = 200,
    depth: int = 1,
    hidden_width: int = 128,
    dropout: float = 0.25,
    crf: bool = True,
    precision: Precision = "auto",
) -> TaskModel:
    """With `depth` 0 the BiLSTM is the encoder's own. Without `crf` each tag is chosen alone."""
    factory = partial(
        LSTMCRF, width=width, depth=depth, hidden_width=hidden_width, dropout=dropout, crf=crf
    )
    return task_model("lstm_crf", tok2vec, factory, precision)


class LSTMCRF(nn.Module):
    """A Doc's input is the lengths of its sentences, and its target a tag for each token."""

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
    ) -> None:
        super().__init__()
        self.context = BiRNN(input_width, width, depth=depth, dropout=dropout)
        self.hidden = Linear(self.context.output_width, hidden_width)
        self.output = Linear(hidden_width, tag_count(labels))
        self.crf = CRF(allowed_transitions(labels)) if crf else None
        self.dropout = dropout

    def emissions(self, vectors: list[Tensor], lengths: np.ndarray) -> Tensor:
        states = dropout(self.context(torch.cat(vectors), lengths), self.dropout, self.training)
        return self.output(self.hidden(states).tanh()).float()

    def loss(
        self, vectors: list[Tensor], inputs: list[np.ndarray], targets: list[np.ndarray]
    ) -> Tensor:
        lengths, tags = np.concatenate(inputs), np.concatenate(targets)
        emissions = self.emissions(vectors, lengths)
        if self.crf is None:
            return nn.functional.cross_entropy(
                emissions, as_index(tags, emissions), ignore_index=UNKNOWN, reduction="sum"
            )
        rows, mask = padded_rows(offsets_of(lengths), lengths)
        emissions = take(emissions, rows)
        gold = np.where(mask, tags[rows], UNKNOWN)[:, :, None]
        possible = (gold == np.arange(emissions.shape[2])) | (gold == UNKNOWN)
        return self.crf.loss(emissions, as_index(possible, emissions), as_index(mask, emissions))

    def predict(self, vectors: list[Tensor], inputs: list[np.ndarray]) -> list[list[Entity]]:
        lengths = np.concatenate(inputs)
        tags = self._decode(self.emissions(vectors, lengths), lengths)
        ends = np.cumsum([len(doc) for doc in vectors])
        return [read_entities(doc_tags) for doc_tags in np.split(tags, ends[:-1])]

    def _decode(self, emissions: Tensor, lengths: np.ndarray) -> np.ndarray:
        starts = offsets_of(lengths)
        if self.crf is None:
            return make_legal(emissions.argmax(dim=1).cpu().numpy(), starts)
        tags = np.zeros(len(emissions), dtype=np.int64)
        for bucket in length_buckets(lengths, budget=32768, slack=32768):
            rows, mask = padded_rows(starts[bucket], lengths[bucket])
            tags[rows[mask]] = self.crf.decode(take(emissions, rows), lengths[bucket])[mask]
        return tags
