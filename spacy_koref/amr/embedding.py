"""Embeddings of what is known about each morpheme: form, tag, entity and place in the parse."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, repeat

import numpy as np
from torch import Tensor, nn

from ..nn.sequences import as_index
from .sentence import Sentence, word_ends

UNKNOWN = 0


class Vocabulary:
    """Numbers strings from 1. Any other string is `UNKNOWN`."""

    def __init__(self, strings: Iterable[str]) -> None:
        self.strings = ["", *strings]
        self._numbers = {string: number for number, string in enumerate(self.strings) if number}

    def __len__(self) -> int:
        return len(self.strings)

    def __getitem__(self, string: str) -> int:
        return self._numbers.get(string, UNKNOWN)

    def table(self, rows: Sequence[Sequence[str]], width: int) -> np.ndarray:
        """The numbers of rows of strings."""
        numbers = map(self._numbers.get, chain.from_iterable(rows), repeat(UNKNOWN))
        return np.fromiter(numbers, np.int64, len(rows) * width).reshape(-1, width)


def frequent(strings: Iterable[str], at_least: int = 1) -> list[str]:
    return sorted(string for string, count in Counter(strings).items() if count >= at_least)


def common_enough(sentences: int) -> int:
    """How often something must occur to be learnt. A tiny corpus has nothing to spare."""
    return 3 if sentences >= 100 else 1


def learn_token_features(sentences: list[Sentence]) -> list[str]:
    features = (f for sentence in sentences for row in token_features(sentence) for f in row)
    return frequent(features, common_enough(len(sentences)) + 1)


def token_features(sentence: Sentence) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for index, (token, end) in enumerate(zip(sentence, word_ends(sentence))):
        opens_word = not index or sentence[index - 1].word != token.word
        first_tag, last = token.tag.partition("+")[0], sentence[end]
        rows.append(
            (
                f"stem {token.stem}/{first_tag}",
                f"last {token.text[-1]}",
                f"tag {token.tag}",
                f"first tag {first_tag}",
                f"length {min(len(token.text), 5)}",
                f"entity {token.entity} {token.opens_entity}",
                f"dep {token.dep}",
                f"place {opens_word} {index == end}",
                f"word ending {last.ending}/{last.tag.rpartition('+')[2]}",
            )
        )
    return rows


class TokenEmbedding(nn.Module):
    def __init__(self, features: list[str], width: int, *, dropout: float) -> None:
        """`dropout` is the share of features that training hides."""
        super().__init__()
        self.features = Vocabulary(features)
        self.table = nn.EmbeddingBag(len(self.features), width, mode="sum", padding_idx=UNKNOWN)
        nn.init.normal_(self.table.weight, std=0.1)
        self.dropout = dropout

    def number(self, sentences: list[Sentence]) -> np.ndarray:
        """The features of each morpheme: (tokens, features)."""
        # Only training sees a sentence again, so only training keeps its numbers.
        number = _numbered if self.training else _numbered.__wrapped__
        return np.concatenate([number(self.features, sentence) for sentence in sentences])

    def forward(self, rows: np.ndarray) -> Tensor:
        """What `number` gave, embedded: (tokens, width)."""
        if self.training:
            rows = rows * (np.random.random(rows.shape) >= self.dropout)
        return self.table(as_index(rows, self.table.weight))


@lru_cache(maxsize=20_000)
def _numbered(features: Vocabulary, sentence: Sentence) -> np.ndarray:
    rows = token_features(sentence)
    return features.table(rows, len(rows[0]))
