"""What the three parsers share: sentences in, graphs out, and no failure that spreads."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..glue.model import TaskModel, Tok2Vec, task_model
from ..glue.shim import Precision
from ..nn.precision import autocast
from ..nn.sequences import length_buckets, take
from .graph import Graph
from .sentence import Sentence

# From training sentences and their graphs to a parser's size arguments, as plain data.
Learner = Callable[[list[Sentence], list[Graph]], dict[str, Any]]
LEARNER = "amr_learner"
_PREDICTION_TOKENS = 2048


def amr_model(
    name: str,
    tok2vec: Tok2Vec,
    factory: Callable[..., "GraphParser"],
    learner: Learner,
    precision: Precision,
) -> TaskModel:
    model = task_model(name, tok2vec, factory, precision)
    model.attrs[LEARNER] = learner
    return model


class GraphParser(nn.Module):
    """A Doc's input is its sentences, and its target a graph for each, with names folded.

    A subclass gets the sentences of a batch with their vectors end to end: (tokens, input_width).
    """

    def sentence_loss(
        self, vectors: Tensor, sentences: list[Sentence], graphs: list[Graph]
    ) -> Tensor:
        raise NotImplementedError

    def parse(self, vectors: Tensor, sentences: list[Sentence]) -> list[Graph]:
        """The graphs need not be valid: the component repairs them."""
        raise NotImplementedError

    def loss(
        self, vectors: list[Tensor], inputs: list[list[Sentence]], targets: list[list[Graph]]
    ) -> Tensor:
        rows, sentences = _flatten(vectors, inputs)
        return self.sentence_loss(torch.cat(rows), sentences, [g for doc in targets for g in doc])

    def predict(
        self, vectors: list[Tensor], inputs: list[list[Sentence]]
    ) -> list[list[tuple[Sentence, Graph | None]]]:
        rows, sentences = _flatten(vectors, inputs)
        graphs: dict[int, Graph | None] = {}
        lengths = np.array([len(sentence) for sentence in sentences])
        # In bfloat16, rounding that differs with a batch's shape is enough to change a graph.
        with autocast(rows[0].device, to_bfloat16=False):
            for bucket in length_buckets(lengths, budget=_PREDICTION_TOKENS):
                group = bucket.tolist()
                found = self._parse_safely([rows[i] for i in group], [sentences[i] for i in group])
                graphs.update(zip(group, found))
        in_order = (graphs[index] for index in range(len(sentences)))
        return [[(sentence, next(in_order)) for sentence in doc] for doc in inputs]

    def _parse_safely(self, rows: list[Tensor], sentences: list[Sentence]) -> list[Graph | None]:
        try:
            return list(self.parse(torch.cat(rows).float(), sentences))
        except (ArithmeticError, LookupError, MemoryError, RuntimeError, ValueError) as error:
            if len(sentences) > 1:
                return [self._parse_safely([r], [s])[0] for r, s in zip(rows, sentences)]
            warnings.warn(f"AMR parsing failed, so a fallback is given: {error!r}", stacklevel=2)
            return [None]


def _flatten(
    vectors: list[Tensor], inputs: list[list[Sentence]]
) -> tuple[list[Tensor], list[Sentence]]:
    rows = [
        take(table, np.array([morpheme.position for morpheme in sentence]))
        for table, doc in zip(vectors, inputs)
        for sentence in doc
    ]
    return rows, [sentence for doc in inputs for sentence in doc]
