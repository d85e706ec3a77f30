"""The ranker's cues for English. They fill the rows that the Korean cues fill otherwise.

Saved weights depend on each cue's place and digits: append cues, and change none.
"""

from collections.abc import Collection
from zlib import crc32

import numpy as np

from ....english import lexicon
from ....english.phrases import Form
from ..cues import (
    BUCKET_COUNT,
    ROWS_PER_CUE,
    CueGroup,
    Cues,
    Digit,
    bucket,
    cue_rows,
    flag,
    pack,
    scale,
)
from ..speakers import NOBODY
from .pairs import EnglishPairs
from .table import EnglishTable

# How many members of each enum saved weights have room for. These stay when an enum grows.
_FORMS, _SEXES, _OVERLAPS = 13, 3, 8
_SPEAKER = 1  # of the values of `_role`


def mention_cues(
    table: EnglishTable, pairs: EnglishPairs, groups: Collection[CueGroup]
) -> np.ndarray:
    """Embedding rows, (candidates, cues)."""
    form = Digit(table.form, _FORMS)
    best = np.zeros(table.size, dtype=np.int64)
    np.maximum.at(best, pairs.mention, pairs.overlap)
    pronoun = np.array([crc32(phrase.text.encode()) for phrase in table.phrases])
    names = _role(table, np.arange(table.size), table.named)
    set_off = flag(table.is_set_off)
    audience = Digit(np.where(table.speaker == NOBODY, 2, table.is_group), 3)
    cues: Cues = [
        (None, bucket(table.end - table.start)),
        ("agreement", pack(flag(table.plural), Digit(table.sex, _SEXES), form)),
        ("agreement", pronoun % ROWS_PER_CUE * table.is_pronoun),
        ("salience", pack(flag(table.is_nested), flag(table.is_initial), set_off, form)),
        ("wording", pack(Digit(best, _OVERLAPS), form)),
        ("wording", pack(scale(_repeats(table)), form)),
        ("speakers", pack(names, set_off, form)),
        ("speakers", pack(audience, form)),
        ("speakers", pack(flag(table.is_quoted), form)),
    ]
    return cue_rows(cues, groups)


def pair_cues(table: EnglishTable, pairs: EnglishPairs, groups: Collection[CueGroup]) -> np.ndarray:
    """Embedding rows, (pairs, cues)."""
    i, j = pairs.mention, pairs.antecedent

    def both(values: np.ndarray, size: int) -> tuple[Digit, Digit]:
        return Digit(values[i], size), Digit(values[j], size)

    form, other_form = both(table.form, _FORMS)
    persons = both(table.form, 4)  # I, we, you, and all else
    same_form = flag(table.form[i] == table.form[j])
    noun_form = Digit((table.form[i] - Form.THAT).clip(0), 7)
    overlap = Digit(pairs.overlap, _OVERLAPS)
    extra_words = flag(pairs.adds_words), flag(pairs.drops_words)
    sentences = scale(table.sentence[i] - table.sentence[j])
    far = Digit(np.log2(i - j).astype(np.int64), BUCKET_COUNT)
    turns = Digit(table.turn[i] - table.turn[j], 4)
    voice = _role(table, i, table.speaker[j])
    same_voice = flag(voice.values == _SPEAKER)
    is_group = flag(np.full(len(i), table.is_group))
    known = (table.participant[i] != NOBODY) & (table.participant[j] != NOBODY)
    same_participant = Digit(known * (1 + (table.participant[i] == table.participant[j])), 3)
    things = np.cumsum(~table.is_deictic & (table.plural == 0))
    groups_of_things = np.cumsum(~table.is_deictic & (table.plural == 1))
    rivals = np.where(
        table.plural[i], groups_of_things[i - 1] - groups_of_things[j], things[i - 1] - things[j]
    )
    cues: Cues = [
        (None, pack(sentences, turns)),
        (None, pack(sentences, form)),
        (None, pack(far, form)),
        ("wording", pack(overlap, form)),
        ("wording", pack(overlap, other_form)),
        ("wording", pack(overlap, far, flag(table.is_pronoun[i]))),
        ("wording", pack(overlap, *extra_words, _alike_between(table.stem, i, j))),
        ("agreement", pack(form, other_form)),
        ("agreement", pack(*both(table.plural, 2), form)),
        ("agreement", pack(*both(table.sex, _SEXES), form)),
        ("agreement", pack(same_form, _alike_between(table.form, i, j), form)),
        ("salience", pack(scale(rivals), form)),
        ("salience", pack(scale(_repeats(table)[j]), form)),
        ("salience", pack(_position(table, i, j), form)),
        ("speakers", pack(voice, *persons, is_group)),
        ("speakers", pack(same_participant, *persons, is_group)),
        ("speakers", pack(same_participant, *persons, turns)),
        ("speakers", pack(same_voice, *both(table.is_set_off, 2), *persons)),
        ("speakers", pack(voice, same_form, form)),
        ("speakers", pack(same_voice, overlap, noun_form)),
    ]
    return cue_rows(cues, groups)


def _repeats(table: EnglishTable) -> np.ndarray:
    return np.bincount(table.stem)[table.stem] - 1


def _role(table: EnglishTable, i: np.ndarray, person: np.ndarray) -> Digit:
    """Who a person is to candidate i: unknown, its speaker, its addressee or someone else."""
    roles = [person == NOBODY, person == table.speaker[i], person == table.addressee[i]]
    return Digit(np.select(roles, [0, 1, 2], 3), 4)


def _alike_between(values: np.ndarray, i: np.ndarray, j: np.ndarray) -> Digit:
    """How many candidates between j and i have j's value, up to 3."""
    keys = np.sort(values * len(values) + np.arange(len(values)))
    base = values[j] * len(values)
    return Digit(keys.searchsorted(base + i) - keys.searchsorted(base + j) - 1, 4)


def _position(table: EnglishTable, i: np.ndarray, j: np.ndarray) -> Digit:
    """Inside the other, right after it, or joined to it by a comma, a conjunction or a copula."""
    gap, words = table.start[i] - table.end[j], table.words[table.end]
    follows = [
        np.array([word in joiners for word in words])[j] & (gap == 1)
        for joiners in ((",",), lexicon.COORDINATORS, lexicon.COPULAS)
    ]
    relations = [(gap < 0) & (table.head[i] == table.head[j]), gap < 0, gap == 0, *follows]
    return Digit(np.select(relations, range(1, len(relations) + 1), 0), len(relations) + 1)
