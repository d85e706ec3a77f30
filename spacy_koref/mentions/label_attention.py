"""The bracket tagger of Kim, Kim, Park and Kim: BiLSTM and label attention, twice."""

from functools import partial

import numpy as np
import torch
from spacy.util import registry
from torch import Tensor, nn

from ..glue.model import TaskModel, Tok2Vec, task_model
from ..glue.shim import Precision
from ..nn.label_attention import LabelAttention
from ..nn.linear import Linear
from ..nn.recurrent import BiRNN
from ..nn.sequences import as_index, dropout, parts_of
from .balancing import balanced_counts
from .brackets import CLOSING, UNKNOWN, read_brackets

Found = list[list[tuple[int, int]]]  # the spans of each scope


@registry.architectures("spacy_koref.BracketTagger.v1")
def build_bracket_tagger(
    tok2vec: Tok2Vec,
    width: int = 128,
    dropout: float = 0.25,
    balance: bool = True,
    precision: Precision = "auto",
) -> TaskModel:
    """Without `balance`, each token takes its likeliest counts, as in the paper."""
    factory = partial(BracketTagger, width=width, dropout=dropout, balance=balance)
    return task_model("bracket_tagger", tok2vec, factory, precision)


class BracketTagger(nn.Module):
    """Each scope has its own labels for opening and for closing, so that a corpus that marks
    only people says nothing about other mentions.

    A Doc's input is the lengths of its sentences, and its target (tokens, scopes, 2) counts.
    """

    def __init__(
        self,
        *,
        input_width: int,
        scopes: int,
        most_brackets: int,
        width: int,
        dropout: float,
        balance: bool,
    ) -> None:
        super().__init__()
        self.project = Linear(input_width, width)
        self.lower = BiRNN(width, width)
        self.lower_labels = LabelAttention(width, sets=2 * scopes, labels=most_brackets + 1)
        self.upper = BiRNN(2 * width, width, dropout=dropout)
        self.upper_labels = LabelAttention(width, sets=2 * scopes, labels=most_brackets + 1)
        self.dropout, self.balance = dropout, balance

    def forward(self, vectors: list[Tensor], inputs: list[np.ndarray]) -> Tensor:
        """(tokens, scopes, 2, counts)."""
        lengths = np.concatenate(inputs)
        tokens = self.project(dropout(torch.cat(vectors), self.dropout, self.training))
        states = self.lower(tokens, lengths) + tokens / 2
        states = self.upper(torch.cat([states, self.lower_labels.attend(states)], dim=1), lengths)
        scores = self.upper_labels(dropout(states, self.dropout, self.training))
        return scores.unflatten(1, (-1, 2))

    def loss(
        self, vectors: list[Tensor], inputs: list[np.ndarray], targets: list[np.ndarray]
    ) -> Tensor:
        scores = self(vectors, inputs).flatten(0, 2)
        counts = as_index(np.concatenate(targets).reshape(-1), scores).clamp(
            max=scores.shape[1] - 1
        )
        return (
            nn.functional.cross_entropy(scores, counts, ignore_index=UNKNOWN, reduction="sum") / 2
        )

    def predict(self, vectors: list[Tensor], inputs: list[np.ndarray]) -> list[Found]:
        scores = self(vectors, inputs).cpu().numpy()
        if self.balance:
            lengths, scopes = np.concatenate(inputs), scores.swapaxes(0, 1)
            counts = np.stack([balanced_counts(scope, lengths) for scope in scopes], axis=1)
        else:
            counts = scores.argmax(axis=3)
        odds = scores[:, :, CLOSING, 1:].max(axis=2) - scores[:, :, CLOSING, 0]
        sizes = [len(doc) for doc in vectors]
        return [
            [
                read_brackets(doc_counts[:, scope], doc_odds[:, scope], np.cumsum(lengths))
                for scope in range(counts.shape[1])
            ]
            for doc_counts, doc_odds, lengths in zip(
                parts_of(counts, sizes), parts_of(odds, sizes), inputs
            )
        ]
