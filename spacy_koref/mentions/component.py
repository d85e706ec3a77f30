"""The `koref_mentions` component."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab

from ..annotation import (
    LINKS_ONLY,
    MENTIONS_KEY,
    TokenIndex,
    get_mentions,
    get_scope,
    has_coreference,
)
from ..glue.model import TaskModel
from ..glue.pipe import Scorer, TaskPipe
from ..korean.tokens.particles import phrase_trimmer
from ..words import sentence_lengths
from .brackets import UNKNOWN, count_brackets
from .label_attention import Found


class MentionTagger(TaskPipe):
    """Finds nested mentions. Its labels are the scopes of its training corpora.

    A span that only one of several scopes finds is labelled with that scope.

    scopes: those whose mentions are written, or None for all. The rest only help in training.
    """

    task = "mentions"

    def __init__(
        self,
        vocab: Vocab,
        model: TaskModel,
        name: str,
        scorer: Scorer | None,
        *,
        scopes: Sequence[str] | None,
    ) -> None:
        super().__init__(vocab, model, name, scorer)
        if scopes is not None and not scopes:
            raise ValueError("scopes lists at least one scope, or is null for all of them.")
        self.scopes = scopes

    def _learn_sizes(self, examples: list[Example]) -> dict[str, Any]:
        scopes, most, lost, total = set(self.labels), 1, 0, 0
        for example in examples:
            if marks_mentions(example.reference) and len(example.predicted):
                scopes.add(get_scope(example.reference))
                aligned, unaligned = _align(example)
                most = max(most, int(count_brackets(aligned, len(example.predicted)).max()))
                lost, total = lost + len(unaligned), total + len(aligned) + len(unaligned)
        self._report_unaligned("mentions", lost, total)
        self.cfg["labels"] = sorted(scopes)
        self._written_scopes()
        return {"scopes": len(scopes), "most_brackets": most}

    def _prepare(self, doc: Doc) -> np.ndarray:
        return sentence_lengths(doc)

    def _prepare_gold(self, example: Example) -> tuple[np.ndarray, np.ndarray] | None:
        doc, gold = example.predicted, example.reference
        if not marks_mentions(gold):
            return None
        aligned, unaligned = _align(example)
        counts = count_brackets(aligned, len(doc))
        counts[count_brackets(unaligned, len(doc)) > 0] = UNKNOWN
        targets = np.full((len(doc), len(self.labels), 2), UNKNOWN)
        targets[:, self._label_index(get_scope(gold))] = counts
        return sentence_lengths(doc), targets

    def _written_scopes(self) -> dict[str, int]:
        return {scope: self._label_index(scope) for scope in self.scopes or self.labels}

    def _annotate(self, doc: Doc, prediction: Found | None) -> None:
        trim = phrase_trimmer(doc)
        labels: dict[tuple[int, int], str] = {}
        written = self._written_scopes()
        for scope, number in written.items():
            extents = prediction[number] if prediction else []
            for extent in {kept for extent in extents if (kept := trim(*extent))}:
                labels[extent] = "" if extent in labels or len(written) == 1 else scope
        ordered = sorted(labels, key=lambda extent: (extent[0], -extent[1]))
        doc.spans[MENTIONS_KEY] = [Span(doc, *extent, label=labels[extent]) for extent in ordered]


def marks_mentions(gold: Doc) -> bool:
    return has_coreference(gold) and get_scope(gold) != LINKS_ONLY


def _align(example: Example) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """The gold mentions that fit our tokens, and the tokens that the others touch."""
    index = TokenIndex(example.predicted)
    aligned, unaligned = [], []
    for mention in get_mentions(example.reference):
        if extent := index.exact(mention.start_char, mention.end_char):
            aligned.append(extent)
        elif extent := index.covering(mention.start_char, mention.end_char):
            unaligned.append(extent)
    return aligned, unaligned
