"""A Doc's token attributes as plain lists, which rules read far faster than Token objects."""

import numpy as np
from spacy.tokens import Doc

from ...words import sentence_starts

_INSIDE, _BEGIN = 1, 3  # spaCy's ENT_IOB values


class Morphemes:
    """Each list has a blank entry after the last token, so index -1 and len(doc) are safe."""

    def __init__(self, doc: Doc) -> None:
        self.length = len(doc)
        names: list[int | str] = [
            "NORM",
            "LEMMA",
            "TAG",
            "DEP",
            "ENT_TYPE",
            "HEAD",
            "SPACY",
            "ENT_IOB",
        ]
        table = doc.to_array(names).reshape(-1, len(names))
        hashes, (heads, spaces, iob) = table[:, :5], table[:, 5:].T
        keys, rows = np.unique(hashes, return_inverse=True)
        strings = np.array([doc.vocab.strings[key] for key in keys.tolist()], dtype=object)
        columns = [[*column, ""] for column in strings[rows.reshape(-1, 5)].T.tolist()]
        self.texts, self.lemmas, self.full_tags, self.deps, self.entity_labels = columns
        self.tags = [tag.partition("+")[0] for tag in self.full_tags]
        self.heads = [*(heads.astype(np.int64) + np.arange(len(doc))).tolist(), len(doc)]
        self.spaced = [*(spaces == 1).tolist(), True]
        self.sentences = [*(np.cumsum(sentence_starts(doc)) - 1).tolist(), -1]
        self.lines = np.cumsum([False, *("\n" in text for text in self.texts[:-1])]).tolist()
        inside = np.append(iob == _INSIDE, False)
        begins = np.flatnonzero(iob == _BEGIN)
        ends = np.flatnonzero(~inside)
        after = ends[np.searchsorted(ends, begins, side="right")]
        self.entity_starts: dict[int, int] = dict(zip(after.tolist(), begins.tolist()))

    def words(self, start: int, end: int) -> tuple[str, ...]:
        """The range's text, split at spaces. A fused last token gives only its stem: 나 of 난."""
        last = self.texts[end - 1]
        if "+" in self.full_tags[end - 1]:
            last = self.lemmas[end - 1].partition("+")[0].lower() or last
        if end - start == 1:
            return (last,)
        pieces = [self.texts[i] + " " * self.spaced[i] for i in range(start, end - 1)]
        return tuple(("".join(pieces) + last).split()) or (last,)
