"""A Doc's token attributes as plain lists, which rules read far faster than Token objects."""

from itertools import accumulate
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ...words import sentence_starts

_INSIDE, _BEGIN = 1, 3  # spaCy's ENT_IOB values
_COLUMNS: list[int | str] = ["NORM", "LEMMA", "TAG", "DEP", "ENT_TYPE", "HEAD", "SPACY", "ENT_IOB"]


class Morphemes:
    """Each list has a blank entry after the last token, so index -1 and len(doc) are safe."""

    def __init__(self, doc: Doc) -> None:
        self.length = len(doc)
        table: Any = doc.to_array(_COLUMNS)
        *hashes, heads, spaces, iob = table.reshape(-1, len(_COLUMNS)).T
        keys = [column.tolist() for column in hashes]
        strings = {key: doc.vocab.strings[key] for key in set().union(*keys)}
        columns = [[*map(strings.__getitem__, column), ""] for column in keys]
        self.texts, self.lemmas, self.full_tags, self.deps, self.entity_labels = columns
        self.tags = [tag.partition("+")[0] for tag in self.full_tags]
        self.heads = [*(heads.view(np.int64) + np.arange(len(doc))).tolist(), len(doc)]
        self.spaced = [*(spaces == 1).tolist(), True]
        self.sentences = [*(sentence_starts(doc).cumsum() - 1).tolist(), -1]
        self.lines = [*accumulate(["\n" in text for text in self.texts[:-1]], initial=0)]
        self.entity_starts: dict[int, int] = {}
        marks = [*iob.tolist(), 0]
        for start in (iob == _BEGIN).nonzero()[0].tolist():
            end = start + 1
            while marks[end] == _INSIDE:
                end += 1
            self.entity_starts[end] = start

    def words(self, start: int, end: int) -> tuple[str, ...]:
        """The range's text, split at spaces. A fused last token gives only its stem: 나 of 난."""
        last = self.texts[end - 1]
        if "+" in self.full_tags[end - 1]:
            last = self.lemmas[end - 1].partition("+")[0].lower() or last
        if end - start == 1:
            return (last,)
        pieces = [self.texts[i] + " " * self.spaced[i] for i in range(start, end - 1)]
        return tuple(("".join(pieces) + last).split()) or (last,)
