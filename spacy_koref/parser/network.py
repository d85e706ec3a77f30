"""Training and decoding, the same for every way of scoring arcs."""

from collections.abc import Iterator
from typing import Generic, TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from ..nn.network import Network
from ..nn.sequences import (
    as_array,
    as_index,
    blocks_of,
    joined_inputs,
    length_buckets,
    offsets_of,
    padded_rows,
    parts_of,
)
from .decoding import best_trees
from .gold import ROOT, UNKNOWN
from .layout import Words

Arcs = tuple[np.ndarray, np.ndarray]  # each word's head in its Doc, and its label
States = TypeVar("States")
_BLOCK_WORDS = 4096  # bounds the memory of a long Doc


class ArcNetwork(Network, Generic[States]):
    """A subclass encodes words and scores them. A root is scored as its own head."""

    bucket_words = 2048

    def __init__(self, *, head_final: bool) -> None:
        super().__init__()
        self.head_final = head_final

    def encode(self, tokens: Tensor, words: Words) -> States:
        """Tensors with a row for each word."""
        raise NotImplementedError

    def score_arcs(self, states: States, rows: np.ndarray) -> Tensor:
        """(sentences, dependent, head), for the words `rows`: (sentences, longest)."""
        raise NotImplementedError

    def score_labels(self, states: States, heads: np.ndarray) -> Tensor:
        """(words, labels), given each word's head."""
        raise NotImplementedError

    def loss(self, vectors: list[Tensor], inputs: list[Words], targets: list[Arcs]) -> Tensor:
        words = Words.join(inputs, [len(doc) for doc in vectors])
        states = self.encode(torch.cat(vectors), words)
        gold, labels = (np.concatenate(part) for part in zip(*targets))
        counts = np.array([len(doc.starts) for doc in inputs])
        heads = np.where(
            gold < 0, np.arange(len(gold)), gold + np.repeat(offsets_of(counts), counts)
        )
        label_scores = self.score_labels(states, heads).float()
        total = _summed_loss(label_scores, labels, gold >= 0)
        for rows, mask, scores in self._arc_scores(states, words.lengths):
            wanted = (heads[rows] - rows[:, :1]).reshape(-1)
            scores = scores.flatten(0, 1)
            possible = scores.detach()[np.arange(len(wanted)), wanted].isfinite().cpu().numpy()
            known = (mask & (gold[rows] != UNKNOWN)).reshape(-1) & possible
            total = total + _summed_loss(scores, wanted, known)
        return total

    def predict(self, vectors: list[Tensor], inputs: list[Words]) -> list[tuple[Words, Arcs]]:
        words = Words.join(inputs, [len(doc) for doc in vectors])
        table = joined_inputs(vectors)
        heads, labels = np.empty((2, len(words.starts)), dtype=np.int64)
        for sentences, rows in blocks_of(words.lengths, _BLOCK_WORDS):
            part, tokens = words.part(sentences, rows)
            heads[rows], labels[rows] = self._parse(table[tokens], part)
            heads[rows] += rows.start
        counts = np.array([len(doc.starts) for doc in inputs])
        local = heads - offsets_of(counts).repeat(counts)
        local[heads == np.arange(len(heads))] = ROOT
        return list(zip(inputs, zip(parts_of(local, counts), parts_of(labels, counts))))

    def _parse(self, tokens: Tensor, words: Words) -> Arcs:
        states = self.encode(tokens, words)
        heads = np.empty(len(words.starts), dtype=np.int64)
        for rows, mask, scores in self._arc_scores(states, words.lengths):
            if self.head_final:  # any choice of later words is a tree
                trees = as_array(scores).argmax(axis=2)
            else:
                trees = best_trees(as_array(scores.log_softmax(dim=2)), mask.sum(axis=1))
            heads[rows[mask]] = (trees + rows[:, :1])[mask]
        return heads, as_array(self.score_labels(states, heads).float()).argmax(axis=1)

    def _arc_scores(
        self, states: States, lengths: np.ndarray
    ) -> Iterator[tuple[np.ndarray, np.ndarray, Tensor]]:
        starts = offsets_of(lengths)
        for bucket in length_buckets(
            lengths, budget=self.bucket_words, slack=self.bucket_words // 4
        ):
            rows, mask = padded_rows(starts[bucket], lengths[bucket])
            allowed = mask[:, None, :]
            if self.head_final:
                steps = np.arange(rows.shape[1])
                allowed = allowed & (steps[:, None] < steps)
                allowed[:, steps, steps] = steps >= lengths[bucket, None] - 1
            scores = self.score_arcs(states, rows).float()
            yield rows, mask, scores.masked_fill(as_index(~allowed, scores), -torch.inf)


def _summed_loss(scores: Tensor, wanted: np.ndarray, known: np.ndarray) -> Tensor:
    return cross_entropy(scores, as_index(np.where(known, wanted, -100), scores), reduction="sum")
