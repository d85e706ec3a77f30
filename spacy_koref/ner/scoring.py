"""Entity precision, recall and F1, by exact characters and label."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry


class _Entity(NamedTuple):
    start: int
    end: int
    label: str


@registry.scorers("spacy_koref.EntityScorer.v1")
def make_entity_scorer() -> Callable[..., dict[str, Any]]:
    return score_entities


def score_entities(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """Unlike spaCy's scorer, this counts an entity whose edge is inside a token as missed."""
    total = PRFScore()
    by_label: dict[str, PRFScore] = defaultdict(PRFScore)
    for example in examples:
        if not example.reference.has_annotation("ENT_IOB"):
            continue
        gold, found = _entities(example.reference), _entities(example.predicted)
        unknown = [(t.idx, t.idx + len(t)) for t in example.reference if not t.ent_iob]
        found = {
            e for e in found if not any(e.start < end and start < e.end for start, end in unknown)
        }
        total.score_set(found, gold)
        for label in {entity.label for entity in gold | found}:
            by_label[label].score_set(
                *({e for e in side if e.label == label} for side in (found, gold))
            )
    if not by_label:
        return dict.fromkeys(("ents_p", "ents_r", "ents_f", "ents_per_type"))
    return {
        "ents_p": total.precision,
        "ents_r": total.recall,
        "ents_f": total.fscore,
        "ents_per_type": {label: score.to_dict() for label, score in sorted(by_label.items())},
    }


def _entities(doc: Doc) -> set[_Entity]:
    return {_Entity(entity.start_char, entity.end_char, entity.label_) for entity in doc.ents}
