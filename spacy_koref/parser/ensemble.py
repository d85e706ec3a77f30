"""Biaffine parsers that read different columns of the encoder, and average their scores."""

from functools import partial
from typing import Any

import numpy as np
from spacy.util import registry
from torch import Tensor

from ..glue.ensemble import Member, Members, read_members
from ..glue.model import TaskModel, Tok2Vec, task_model
from ..glue.shim import Precision
from .biaffine import WordRoles, build_biaffine_parser
from .layout import Words
from .network import ArcNetwork, Arcs


@registry.architectures("spacy_koref.BiaffineEnsemble.v1")
def build_biaffine_ensemble(
    tok2vec: Tok2Vec, members: list[dict[str, Any]], precision: Precision = "auto"
) -> TaskModel:
    """A member has `columns`, a `weight` in the average, and the settings of `BiaffineParser`."""
    factory = partial(BiaffineEnsemble, read_members(members, build_biaffine_parser, tok2vec))
    return task_model("biaffine_ensemble", tok2vec, factory, precision)


class BiaffineEnsemble(ArcNetwork[list[WordRoles]]):
    def __init__(self, members: list[Member], *, head_final: bool, **sizes: Any) -> None:
        super().__init__(head_final=head_final)
        self.members = Members(members, head_final=head_final, **sizes)

    def loss(self, vectors: list[Tensor], inputs: list[Words], targets: list[Arcs]) -> Tensor:
        return self.members.loss(vectors, inputs, targets)

    def encode(self, tokens: Tensor, words: Words) -> list[WordRoles]:
        return [member.encode(own, words) for member, (own,) in self.members.reading([tokens])]

    def score_arcs(self, states: list[WordRoles], rows: np.ndarray) -> Tensor:
        members: Any = self.members
        return members.mean([each.score_arcs(own, rows) for each, own in zip(members, states)])

    def score_labels(self, states: list[WordRoles], heads: np.ndarray) -> Tensor:
        members: Any = self.members
        return members.mean([each.score_labels(own, heads) for each, own in zip(members, states)])
