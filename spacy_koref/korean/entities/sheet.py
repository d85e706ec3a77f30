"""A Doc's entities while rules correct them."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ...words import sentence_starts
from ..reference.lexicon import NAME_LABELS
from ..tokens.normalize import clean_form
from ..tokens.tags import BLANK_TAG, first_tag

KLUE_LABELS = (*NAME_LABELS, "DT", "TI", "QT")
_clean_form = lru_cache(maxsize=65536)(clean_form)


class Entity(NamedTuple):
    start: int
    end: int
    label: str


class Sheet:
    """Lists have a blank entry after the last token, so index -1 and len(doc) are safe."""

    def __init__(
        self, doc: Doc, entities: Iterable[tuple[int, int, str]], labels: Container[str]
    ) -> None:
        self.length, self.labels = len(doc), labels
        table: Any = doc.to_array(["ORTH", "TAG", "SPACY"])
        orths, tags, spaces = table.reshape(-1, 3).T.tolist()
        strings = doc.vocab.strings
        forms = {orth: _clean_form(strings[orth]) for orth in set(orths)}
        first_tags = {tag: first_tag(strings[tag]) for tag in set(tags)}
        self.forms = [*map(forms.__getitem__, orths), ""]
        self.tags = [*map(first_tags.__getitem__, tags), ""]
        self.spaced = [*map(bool, spaces), True]
        self.sentences = [*sentence_starts(doc).cumsum().tolist(), -1]
        written = [form + " " * spaced for form, spaced in zip(self.forms, self.spaced)]
        self.text = "".join(written)
        self.offsets = [0, *accumulate(map(len, written[:-1]))]
        self.entity_at: list[Entity | None] = [None] * (len(doc) + 1)
        for entity in map(Entity._make, entities):
            self._fill(entity, entity)

    def entities(self) -> list[Entity]:
        return [entity for entity in dict.fromkeys(self.entity_at) if entity]

    def label(self, index: int) -> str:
        entity = self.entity_at[index]
        return entity.label if entity else ""

    def word(self, start: int, end: int) -> str:
        """These tokens without their spaces."""
        return "".join(self.forms[start:end])

    def tokens(self, start: int, end: int) -> tuple[int, int]:
        """The tokens that a range of `text` touches."""
        return bisect_right(self.offsets, start) - 1, bisect_left(self.offsets, end)

    def starts_word(self, index: int) -> bool:
        return self.spaced[index - 1] or self.tags[index - 1] == BLANK_TAG

    def put(self, start: int, end: int, label: str = "") -> None:
        """Replace the entities that touch these tokens. With no label, only remove them.

        Nothing changes where the model lacks the label, or has found one that a user taught it.
        """
        touched = {entity for entity in self.entity_at[start:end] if entity}
        if label and (label not in self.labels or self.sentences[start] != self.sentences[end - 1]):
            return
        if any(entity.label not in KLUE_LABELS for entity in touched):
            return
        for entity in touched:
            self._fill(entity, None)
        if label:
            entity = Entity(start, end, label)
            self._fill(entity, entity)

    def _fill(self, extent: Entity, entity: Entity | None) -> None:
        self.entity_at[extent.start : extent.end] = [entity] * (extent.end - extent.start)
