"""BiLSTM-CRFs that read different columns of the encoder, and average their scores."""

from functools import partial
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from torch import Tensor, nn

from ..glue.ensemble import Member, Members, read_members
from ..glue.model import TaskModel, Tok2Vec, task_model
from ..glue.shim import Precision
from ..words import all_sentence_lengths
from .lstm_crf import build_lstm_crf
from .tagging import Entity, entities_by_doc


@registry.architectures("spacy_koref.LSTMCRFEnsemble.v1")
def build_lstm_crf_ensemble(
    tok2vec: Tok2Vec, members: list[dict[str, Any]], precision: Precision = "auto"
) -> TaskModel:
    """A member has `columns`, a `weight` in the average, and the settings of `LSTMCRF`."""
    if not all(member.get("crf", True) for member in members):
        raise ValueError("Every member of an LSTMCRFEnsemble needs its CRF.")
    factory = partial(LSTMCRFEnsemble, read_members(members, build_lstm_crf, tok2vec))
    return task_model("lstm_crf_ensemble", tok2vec, factory, precision)


class LSTMCRFEnsemble(nn.Module):
    def __init__(self, members: list[Member], **sizes: Any) -> None:
        super().__init__()
        self.members: Any = Members(members, **sizes)

    def loss(self, vectors: list[Tensor], docs: list[Doc], targets: list[np.ndarray]) -> Tensor:
        return self.members.loss(vectors, docs, targets)

    def predict(self, vectors: list[Tensor], docs: list[Doc]) -> list[list[Entity]]:
        members, lengths = self.members, all_sentence_lengths(docs)
        scores = [each.scores(own, docs, lengths) for each, own in members.reading(vectors)]
        transitions = members.mean([each.crf.transitions for each in members])
        return entities_by_doc(members[0].decode(members.mean(scores), lengths, transitions), docs)
