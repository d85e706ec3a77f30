"""Mentions by their last tokens, from the layers that the joint resolver also has."""

from functools import partial
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from torch import Tensor

from ..annotation import MENTIONS_KEY, get_scope
from ..encoders.discourse import BY_HEAD, UNKNOWN, Marked, Reading, mark_mentions
from ..glue.model import TaskModel, Tok2Vec, task_model
from ..glue.shim import Precision
from ..korean.reference.places import Survey, survey
from ..nn.mention_finder import MentionFinder
from ..nn.network import Network
from ..nn.sequences import as_array
from .component import MentionTagger, marks_mentions
from .label_attention import Found


@registry.architectures("spacy_koref.HeadTagger.v1")
def build_head_tagger(
    tok2vec: Tok2Vec,
    width: int = 256,
    depth: int = 2,
    dropout: float = 0.25,
    precision: Precision = "auto",
) -> TaskModel:
    """Korean mentions: each noun may end one, and then points at where it starts.

    width, depth: of the BiLSTM that reads the document a word at a time.
    """
    factory = partial(HeadNetwork, width=width, depth=depth, dropout=dropout)
    model = task_model("head_tagger", tok2vec, factory, precision)
    model.attrs[BY_HEAD] = True
    return model


class HeadNetwork(Network):
    def __init__(self, **sizes: Any) -> None:
        super().__init__()
        self.finder = MentionFinder(**sizes)

    def loss(self, vectors: list[Tensor], inputs: list[Survey], golds: list[Marked]) -> Tensor:
        reading = Reading(self.finder, vectors, inputs)
        rows = np.flatnonzero(np.concatenate([gold.is_marked for gold in golds]) == 1)
        return reading.loss(golds, rows, reading.edges(rows))

    def predict(self, vectors: list[Tensor], inputs: list[Survey]) -> list[Found]:
        reading = Reading(self.finder, vectors, inputs, remember=True)
        is_found = (as_array(reading.scores)[:, :-1] > 0) & reading.places.is_mention[:, None]
        rows = is_found.any(axis=1).nonzero()[0]
        own, scopes = is_found[rows].nonzero()
        places = rows[own]
        extents = np.array([reading.edges(rows).starts[own, scopes], reading.places.end[places]])
        columns = reading.doc_of[places], scopes, *(extents - reading.shift[places])
        found: list[Found] = [[[] for _ in range(is_found.shape[1])] for _ in inputs]
        for doc, scope, start, end in zip(*(column.tolist() for column in columns)):
            found[doc][scope].append((start, end))
        return found


class HeadTagger(MentionTagger):
    """The `koref_mentions` component, where its model is `HeadTagger`."""

    def _learn_sizes(self, examples: list[Example]) -> dict[str, Any]:
        return {"scopes": super()._learn_sizes(examples)["scopes"]}

    def _prepare(self, doc: Doc) -> Any:
        return survey(doc, keep=True)

    def _prepare_gold(self, example: Example) -> Any:
        doc, gold = example.predicted, example.reference
        if not marks_mentions(gold) or (seen := survey(doc)) is None:
            return None
        is_marked = np.where(seen.places.is_mention, 0, UNKNOWN)
        starts = np.full(len(is_marked), UNKNOWN)
        for row, start in mark_mentions(seen.places, doc, gold).values():
            is_marked[row], starts[row] = 1, start
        return seen, Marked(self._label_index(get_scope(gold)), is_marked, starts)

    def _annotate(self, doc: Doc, prediction: Found | None) -> None:
        super()._annotate(doc, prediction)
        doc.spans[MENTIONS_KEY].attrs[BY_HEAD] = True
