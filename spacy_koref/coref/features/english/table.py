"""What the ranker knows about an English Doc's candidates, an array for each attribute."""

import numpy as np
from spacy.tokens import Doc

from ....annotation import get_speakers
from ....english.phrases import Form, describe, name_forms
from ....grouping import number_keys
from ....words import sentence_starts
from ..speakers import NOBODY, SpeakerNames, Turns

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
        traits = [(each.form, each.sex, each.plural, each.head) for each in self.phrases]
        self.form, self.sex, self.plural, heads = np.array(traits, dtype=np.int64).T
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
        self._add_turns(Turns([name or None for name in get_speakers(doc)]))

    def _add_turns(self, turns: Turns) -> None:
        """`named` is the speaker whose name a candidate is; `participant` the one it stands for."""
        self.turn = turns.number[self.start]
        self.speaker = turns.speaker[self.start]
        self.addressee = turns.addressee[self.start]
        self.is_group = len(turns.names) > 2
        names = SpeakerNames(turns.names, name_forms)
        named = [names.find(phrase.text, phrase.stem) for phrase in self.phrases]
        self.named = np.where(self.is_pronoun, NOBODY, named)
        self.is_quoted = _quoted(self.words[:-1], turns.starts)[self.start]
        self.participant = np.select(
            [self.is_quoted, self.form == Form.FIRST, self.form == Form.SECOND],
            [self.named, self.speaker, self.addressee],
            self.named,
        )


def _quoted(words: np.ndarray, turn_starts: np.ndarray) -> np.ndarray:
    """Which tokens are between quotation marks. No quotation outlasts its turn."""
    quoted = np.zeros(len(words), dtype=bool)
    marks = np.flatnonzero([word in _QUOTES for word in words])
    for own in np.split(marks, marks.searchsorted(turn_starts)):
        for start, end in zip(own[::2], own[1::2]):
            quoted[start:end] = True
    return quoted
