"""The pairs of English candidates worth scoring. Their number grows linearly with the text."""

from collections import defaultdict
from collections.abc import Hashable
from enum import IntEnum

import numpy as np

from ....english.phrases import Form, Phrase
from ..pairs import latest
from ..speakers import NOBODY
from .table import EnglishTable

_NEIGHBOURS = 8
_FOR_ANAPHORS = 24
_RECALLED = 3
_LONGEST = 8


class Overlap(IntEnum):
    """What two candidates' words share, least first. Saved weights depend on the numbers."""

    NONE = 0
    A_WORD = 1
    EARLIER_HEAD = 2  # the battery, battery life
    LATER_HEAD = 3  # battery life, the battery
    STEM = 4  # the battery, new batteries
    HEAD = 5  # the battery, a new battery
    TEXT = 6  # a battery, the battery
    TEXT_AND_FORM = 7


class EnglishPairs:
    """Each `mention` with an earlier `antecedent` that it may take, sorted by mention."""

    def __init__(self, table: EnglishTable) -> None:
        everyone, others = np.ones(table.size, dtype=bool), ~table.is_deictic
        may_point_back = others & (table.form < Form.INDEFINITE)
        parts = [
            latest(everyone, others, _NEIGHBOURS),
            latest(may_point_back, others, _FOR_ANAPHORS),
            latest(everyone, table.is_deictic, _NEIGHBOURS // 2),
            latest(table.is_deictic, table.is_deictic, _NEIGHBOURS),
            _recalled(table),
        ]
        mention, antecedent = np.concatenate(parts).T
        keys = np.unique(mention * table.size + antecedent)
        self.mention, self.antecedent = np.divmod(keys, table.size)
        phrases = table.phrases
        pairs = zip(self.mention.tolist(), self.antecedent.tolist())
        compared = [_compare(phrases[i], phrases[j]) for i, j in pairs]
        columns = np.array(compared, dtype=np.int64).reshape(-1, 3).T
        self.overlap, self.adds_words, self.drops_words = columns


def _recalled(table: EnglishTable) -> np.ndarray:
    """Pair each candidate with the last few that share its words or its person, however far."""
    holders: dict[Hashable, list[int]] = defaultdict(list)
    rows: list[int] = []
    people = zip(table.participant.tolist(), table.named.tolist(), table.speaker.tolist())
    for index, (phrase, (participant, named, speaker)) in enumerate(zip(table.phrases, people)):
        keys: list[Hashable] = [("text", phrase.text), ("stem", phrase.stem)]
        keys += sorted(phrase.content)[:_LONGEST]
        if phrase.form <= Form.THEY:
            keys += [(phrase.form, phrase.sex), ("said by", speaker, phrase.form)]
        if phrase.sex:
            keys.append(("sex", phrase.sex))
        sought = list(keys)
        if participant != NOBODY:
            keys.append(("person", participant))
            sought += [("person", participant), ("name", participant)]
        if named != NOBODY:
            keys.append(("name", named))
        for key in sought:
            for earlier in holders[key][-_RECALLED:]:
                rows += (index, earlier)
        for key in keys:
            holders[key].append(index)
    return np.array(rows, dtype=np.int64).reshape(-1, 2)


def _compare(own: Phrase, other: Phrase) -> tuple[Overlap, bool, bool]:
    """The overlap, and whether each side has words which the other lacks."""
    if own.text == other.text:
        return Overlap.TEXT_AND_FORM if own.form == other.form else Overlap.TEXT, False, False
    if own.stem == other.stem:
        overlap = Overlap.HEAD if own.plural == other.plural else Overlap.STEM
    elif own.content.isdisjoint(other.content):
        return Overlap.NONE, False, False
    elif own.stem in other.content:
        overlap = Overlap.LATER_HEAD
    else:
        overlap = Overlap.EARLIER_HEAD if other.stem in own.content else Overlap.A_WORD
    return overlap, bool(own.content - other.content), bool(other.content - own.content)
