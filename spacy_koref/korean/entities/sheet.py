"""A Doc's entities while rules correct them."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable
from itertools import accumulate
from typing import NamedTuple

from spacy.tokens import Doc

from ..tokens.morphemes import Morphemes
from ..tokens.normalize import clean_form
from ..tokens.tags import BLANK_TAG

KLUE_LABELS = ("PS", "LC", "OG", "DT", "TI", "QT")


class Entity(NamedTuple):
    start: int
    end: int
    label: str


class Sheet:
    """Lists have a blank entry after the last token, so index -1 and len(doc) are safe."""

    def __init__(
        self, doc: Doc, entities: Iterable[tuple[int, int, str]], labels: Container[str]
    ) -> None:
        morphemes = Morphemes(doc)
        self.length, self.labels = len(doc), labels
        self.tags, self.sentences = morphemes.tags, morphemes.sentences
        self.spaced = morphemes.spaced
        orths = doc.to_array("ORTH").tolist()
        strings = doc.vocab.strings
        forms = {orth: clean_form(strings[orth]) for orth in set(orths)}
        self.forms = [*(forms[orth] for orth in orths), ""]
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
