"""The `koref_ner` component."""

from collections.abc import Callable, Container, Iterable, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab

from ..annotation import TokenIndex
from ..glue.model import TaskModel, get_shim
from ..glue.pipe import Scorer, TaskPipe
from ..words import is_blank, sentence_lengths
from .growth import add_label_weights
from .tagging import UNKNOWN, Entity, write_entity

_INSIDE, _OUTSIDE, _BEGIN = 1, 2, 3  # spaCy's ENT_IOB values

Labelled = Sequence[tuple[int, int, str]]
# From a Doc, the model's (start, end, label) entities and its labels, to the entities to write.
EntityRules = Callable[[Doc, Labelled, Container[str]], Labelled]


class EntityTagger(TaskPipe):
    """Finds entities. Those already on the Doc, as from an entity ruler, are kept."""

    task = "ner"

    def __init__(
        self,
        vocab: Vocab,
        model: TaskModel,
        name: str,
        scorer: Scorer | None,
        *,
        rules: EntityRules | None = None,
    ) -> None:
        super().__init__(vocab, model, name, scorer)
        self.rules = rules

    def add_label(self, label: str) -> int:
        """Add a label and keep what has been learnt. Returns 1 if it is new, as spaCy's do."""
        if not isinstance(label, str) or not label:
            raise ValueError(f"An entity label is a string that is not empty, not {label!r}.")
        if label in self.labels:
            return 0
        if get_shim(self.model).is_built:
            add_label_weights(self.model)
        self.cfg["labels"] = [*self.labels, label]
        return 1

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: Iterable[str] | None = None,
    ) -> None:
        added = () if get_shim(self.model).is_built else self.labels
        super().initialize(get_examples, nlp=nlp, labels={*added, *(labels or ())})

    def update(self, examples: Iterable[Example], **options: Any) -> dict[str, float]:
        """Labels that the examples bring are added first."""
        examples = list(examples)
        validate_examples(examples, "EntityTagger.update")
        for label in sorted({entity.label_ for eg in examples for entity in eg.reference.ents}):
            self.add_label(label)
        return super().update(examples, **options)

    def _learn_sizes(self, examples: list[Example]) -> dict[str, Any]:
        labels, lost, total = set(self.labels), 0, 0
        for example in examples:
            if entities := example.reference.ents:
                index = TokenIndex(example.predicted)
                labels.update(entity.label_ for entity in entities)
                lost += sum(not index.exact(e.start_char, e.end_char) for e in entities)
                total += len(entities)
        self._report_unaligned("entities", lost, total or len(labels))
        self.cfg["labels"] = sorted(labels)
        return {"labels": len(labels)}

    def _prepare(self, doc: Doc) -> Doc:
        return doc

    def _prepare_gold(self, example: Example) -> tuple[Doc, np.ndarray] | None:
        gold, doc = example.reference, example.predicted
        if not gold.has_annotation("ENT_IOB"):
            return None
        index, lengths = TokenIndex(doc), sentence_lengths(doc)
        sentence_of = np.repeat(np.arange(len(lengths)), lengths)
        tags = np.zeros(len(doc), dtype=np.int64)
        unknown = [gold[i : i + 1] for i in np.flatnonzero(gold.to_array("ENT_IOB") == 0).tolist()]
        for entity in gold.ents:
            extent = index.exact(entity.start_char, entity.end_char)
            if extent and sentence_of[extent[0]] == sentence_of[extent[1] - 1]:
                write_entity(tags, (*extent, self._label_index(entity.label_)))
            else:
                unknown.append(entity)
        for span in unknown:
            if extent := index.covering(span.start_char, span.end_char):
                tags[slice(*extent)] = UNKNOWN
        return doc, tags

    def _annotate(self, doc: Doc, prediction: list[Entity] | None) -> None:
        if prediction is None:
            return
        columns: Any = doc.to_array(["ENT_IOB", "ENT_TYPE"]).reshape(-1, 2)
        taken = (columns[:, 1] != 0).tolist()
        columns[columns[:, 1] == 0, 0] = _OUTSIDE
        labels = self.labels
        entities: Labelled = [(start, end, labels[label]) for start, end, label in prediction]
        if self.rules is not None:
            entities = self.rules(doc, entities, labels)
        add, blank = self.vocab.strings.add, is_blank(doc).tolist()
        for start, end, label in entities:
            start, end = start + blank[start], end - blank[end - 1]
            if start < end and not any(taken[start:end]):
                columns[start:end, 0], columns[start:end, 1] = _INSIDE, add(label)
                columns[start, 0] = _BEGIN
        doc.from_array(["ENT_IOB", "ENT_TYPE"], columns)
