"""The `koref_parser` component."""

from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ..glue.pipe import TaskPipe
from ..words import sentence_starts
from .gold import UNKNOWN, gold_arcs, gold_sentence_starts
from .layout import Words, find_words, write_tree
from .network import Arcs


class WordParser(TaskPipe):
    """Links words, and attaches each word's other tokens inside it. Sentences stay as they are."""

    task = "parser"

    def _learn_sizes(self, examples: list[Example]) -> dict[str, Any]:
        labels, head_final, lost, total = set(self.labels), True, 0, 0
        for example in examples:
            if aligned := self._align(example):
                _, heads, names = aligned
                labels.update(name for name, head in zip(names, heads) if head >= 0)
                head_final &= not ((heads >= 0) & (heads < np.arange(len(heads)))).any()
                lost += int((heads == UNKNOWN).sum())
                total += len(heads)
        self._report_unaligned("arcs", lost, total)
        self.cfg["labels"] = sorted(labels) or ["dep"]
        return {"labels": len(self.labels), "head_final": bool(head_final)}

    def _prepare(self, doc: Doc) -> Words | None:
        return find_words(doc, self.cfg["unit"], sentence_starts(doc))

    def _align(self, example: Example) -> tuple[Words, np.ndarray, list[str]] | None:
        doc, gold = example.predicted, example.reference
        if not (len(doc) and gold.has_annotation("DEP")):
            return None
        words = find_words(doc, self.cfg["unit"], gold_sentence_starts(doc, gold))
        return None if words is None else (words, *gold_arcs(doc, words, gold))

    def _prepare_gold(self, example: Example) -> tuple[Words, Arcs] | None:
        if not (aligned := self._align(example)):
            return None
        words, heads, names = aligned
        labels = [self._label_index(name) if head >= 0 else 0 for name, head in zip(names, heads)]
        return words, (heads, np.array(labels))

    def _annotate(self, doc: Doc, prediction: tuple[Words, Arcs] | None) -> None:
        if prediction is None:
            for token in doc:  # nothing but blanks
                token.head, token.dep_ = doc[0], "dep" if token.i else "ROOT"
            return
        words, (heads, labels) = prediction
        names = map(self.labels.__getitem__, labels.tolist())
        write_tree(doc, words, heads, np.array([*map(self.vocab.strings.add, names)], np.uint64))
