"""What the ranker knows about an English Doc's candidates, an array for each attribute."""

import numpy as np
from spacy.tokens import Doc

from ....annotation import get_speakers
from ....english.phrases import Form, describe
from ....grouping import number_keys
from ....words import sentence_starts
from ..korean.table import NOBODY

_QUOTES = ('"', "“", "”", "``", "''")
_BREAKS = (",", ".", "!", "?", "...")


class EnglishTable:
    def __init__(self, doc: Doc, extents: np.ndarray) -> None:
        """extents: (candidates, 2) tokens, in order of their starts and the longest first."""
        words = [token.text for token in doc]
        self.size = len(extents)
        self.start, self.end = extents.T
        self.words = np.array([*(word.lower() for word in words), ""], dtype=object)
        self.phrases = [describe(words[start:end]) for start, end in extents.tolist()]
        traits = np.array([phrase[:4] for phrase in self.phrases], dtype=np.int64)
        self.form, self.sex, self.plural, heads = traits.T
        self.head = self.start + heads
        self.text = number_keys(phrase.text for phrase in self.phrases)
        self.stem = number_keys(phrase.stem for phrase in self.phrases)
        self.is_deictic = self.form <= Form.SECOND
        self.is_pronoun = self.form <= Form.THAT
        self.is_nested = self.end <= np.maximum.accumulate([0, *self.end[:-1]])
        opens = sentence_starts(doc)
        self.sentence = (np.cumsum(opens) - 1)[self.start]
        self.is_initial = opens[self.start]
        # Set off by punctuation, as a form of address is.
        breaks = np.array([word in _BREAKS for word in self.words])
        closes = np.append(opens, True) | breaks
        self.is_set_off = (self.is_initial | breaks[self.start - 1]) & closes[self.end]
        self._add_turns(get_speakers(doc))

    def _add_turns(self, speakers: list[str | None]) -> None:
        """Number the `speaker`, the `addressee`, and the `participant` that a candidate stands for.

        The addressee is the nearest other speaker, looking back first.
        """
        names = [name for name in dict.fromkeys(speakers) if name]
        numbers = {name: number for number, name in enumerate(names)}
        by_token = np.array([numbers.get(name or "", NOBODY) for name in speakers])
        spoken = np.flatnonzero(by_token != NOBODY)
        turn_starts = spoken[np.diff(by_token[spoken], prepend=NOBODY) != 0]
        self.turn = turn_starts.searchsorted(self.start, side="right")
        self.speaker = by_token[self.start]
        before = np.array([NOBODY, 1, *by_token[turn_starts]])
        self.addressee = np.where(self.speaker == NOBODY, NOBODY, before[self.turn])
        self.is_group = len(names) > 2
        self.named = self._named_speakers(names)
        self.is_quoted = _quoted(self.words[:-1], turn_starts)[self.start]
        self.participant = np.select(
            [self.is_quoted, self.form == Form.FIRST, self.form == Form.SECOND],
            [self.named, self.speaker, self.addressee],
            self.named,
        )

    def _named_speakers(self, names: list[str]) -> np.ndarray:
        """The one speaker whose name a candidate is, or shares a word of its own with."""
        owners: dict[str, set[int]] = {}
        for number, name in enumerate(names):
            phrase = describe(name.split() or [name])
            first_name = phrase.text.split()[:1] if phrase.form == Form.NAME else []
            for key in (phrase.text, phrase.stem, *first_name):
                if not key.isdigit():
                    owners.setdefault(key, set()).add(number)
        found = [owners.get(p.text) or owners.get(p.stem, set()) for p in self.phrases]
        named = np.array([min(owner) if len(owner) == 1 else NOBODY for owner in found])
        return np.where(self.is_pronoun, NOBODY, named)


def _quoted(words: np.ndarray, turn_starts: np.ndarray) -> np.ndarray:
    """Which tokens are between quotation marks. No quotation outlasts its turn."""
    quoted = np.zeros(len(words), dtype=bool)
    marks = np.flatnonzero([word in _QUOTES for word in words])
    for own in np.split(marks, marks.searchsorted(turn_starts)):
        for start, end in zip(own[::2], own[1::2]):
            quoted[start:end] = True
    return quoted
