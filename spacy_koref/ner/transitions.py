"""The chunker's actions. OUT is 0, SHIFT is 1, and REDUCE(y) is 2 + y."""

from dataclasses import dataclass

import numpy as np

from ..nn.sequences import offsets_of
from .tagging import UNKNOWN, read_entities

OUT, SHIFT, REDUCE = range(3)


def legal_actions(has_words: np.ndarray, has_stack: np.ndarray, labels: int) -> np.ndarray:
    """(states, actions). No word passes a chunk that is being built, so chunks have no gaps."""
    return np.stack([has_words & ~has_stack, has_words, *[has_stack] * labels], axis=1)


@dataclass
class Derivation:
    """The gold actions of sentences laid end to end. All but `chunks` have a row for each step.

    fronts: the token at the front of the buffer, or the sentence's end once that is empty.
    known: false at a token whose tag is unknown, where the path goes on by OUT.
    chunks: (start, end, label) for each REDUCE.
    """

    actions: np.ndarray
    sentences: np.ndarray
    fronts: np.ndarray
    known: np.ndarray
    chunks: np.ndarray

    def pushes(self, pushing: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For a stack that each sentence starts anew and that grows at these steps: its final
        size in each sentence, and before each step the number of its top item, from 1, or 0.
        """
        sizes, before = np.bincount(self.sentences[pushing]), offsets_of(pushing)
        return sizes, np.where(before > offsets_of(sizes)[self.sentences], before, 0)


def derive(tags: np.ndarray, lengths: np.ndarray) -> Derivation:
    chunks = np.array(read_entities(tags), dtype=np.int64).reshape(-1, 3)
    # Every token has a step that takes it from the buffer; a chunk's REDUCE follows its last.
    tokens, (_, ends, labels) = np.arange(len(tags)), chunks.T
    sentences = np.repeat(np.arange(len(lengths)), lengths)
    return Derivation(
        actions=np.insert(np.where(tags > 0, SHIFT, OUT), ends, REDUCE + labels),
        sentences=np.insert(sentences, ends, sentences[ends - 1]),
        fronts=np.insert(tokens, ends, ends),
        known=np.insert(tags != UNKNOWN, ends, True),
        chunks=chunks,
    )
