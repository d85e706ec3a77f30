"""Attachment scores over the gold words, compared by character."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.training import Example
from spacy.util import registry


@registry.scorers("spacy_koref.AttachmentScorer.v1")
def make_attachment_scorer() -> Callable[..., dict[str, Any]]:
    return score_attachment


def score_attachment(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """UAS and LAS. A gold word is right if exactly one arc leaves it, and that for its head.

    Punctuation counts, and the root's label does not.
    """
    attached = labelled = total = 0
    for example in examples:
        gold, doc = example.reference, example.predicted
        if not gold.has_annotation("DEP"):
            continue
        word_of = np.searchsorted(gold.to_array("IDX"), doc.to_array("IDX"), side="right") - 1
        arcs: dict[int, list[tuple[int | None, str]]] = defaultdict(list)
        for token in doc:
            head = None if token.head == token else word_of[token.head.i]
            if head != word_of[token.i] and not token.is_space:
                arcs[word_of[token.i]].append((head, token.dep_))
        for word in gold:
            if word.dep and not word.is_space:
                wanted = None if word.head == word else word.head.i
                is_attached = [head for head, _ in arcs[word.i]] == [wanted]
                total += 1
                attached += is_attached
                labelled += is_attached and (wanted is None or arcs[word.i][0][1] == word.dep_)
    if not total:
        return {"dep_uas": None, "dep_las": None}
    return {"dep_uas": attached / total, "dep_las": labelled / total}
