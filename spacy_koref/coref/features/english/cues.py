"""The ranker's cues for English. They fill the rows that the Korean cues fill otherwise."""

from collections.abc import Collection
from zlib import crc32

import numpy as np

from ....english import lexicon
from ....english.phrases import Form, Sex
from ..korean.cues import BUCKET_COUNT, ROWS_PER_CUE, CueGroup, Cues, bucket, cue_rows
from ..korean.table import NOBODY
from .pairs import EnglishPairs, Overlap
from .table import EnglishTable

_FORMS = len(Form)


def mention_cues(
    table: EnglishTable, pairs: EnglishPairs, groups: Collection[CueGroup]
) -> np.ndarray:
    """Embedding rows, (candidates, cues)."""
    form = table.form
    best = np.zeros(table.size, dtype=np.int64)
    np.maximum.at(best, pairs.mention, pairs.overlap)
    pronoun = np.array([crc32(phrase.text.encode()) for phrase in table.phrases])
    names = _role(table, np.arange(table.size), table.named)
    cues: Cues = [
        (None, bucket(table.end - table.start)),
        ("agreement", (table.plural * len(Sex) + table.sex) * _FORMS + form),
        ("agreement", pronoun % ROWS_PER_CUE * table.is_pronoun),
        (
            "salience",
            (table.is_nested * 4 + table.is_initial * 2 + table.is_set_off) * _FORMS + form,
        ),
        ("wording", best * _FORMS + form),
        ("wording", _repeats(table) * _FORMS + form),
        ("speakers", (names * 2 + table.is_set_off) * _FORMS + form),
        ("speakers", np.where(table.speaker == NOBODY, 2, table.is_group) * _FORMS + form),
        ("speakers", table.is_quoted * _FORMS + form),
    ]
    return cue_rows(cues, groups)


def pair_cues(table: EnglishTable, pairs: EnglishPairs, groups: Collection[CueGroup]) -> np.ndarray:
    """Embedding rows, (pairs, cues)."""
    i, j, overlap = pairs.mention, pairs.antecedent, pairs.overlap
    form, other_form = table.form[i], table.form[j]
    sentences = bucket(table.sentence[i] - table.sentence[j])
    far = np.log2(i - j).astype(np.int64).clip(max=BUCKET_COUNT - 1)
    turns = (table.turn[i] - table.turn[j]).clip(max=3)
    # 0, 1 and 2 for I, we and you, and 3 for all else
    person, other_person = np.minimum(form, 3), np.minimum(other_form, 3)
    persons = person * 4 + other_person
    voice = _role(table, i, table.speaker[j])
    known = (table.participant[i] != NOBODY) & (table.participant[j] != NOBODY)
    same_participant = known * (1 + (table.participant[i] == table.participant[j]))
    things = np.cumsum(~table.is_deictic & (table.plural == 0))
    groups_of_things = np.cumsum(~table.is_deictic & (table.plural == 1))
    rivals = np.where(
        table.plural[i], groups_of_things[i - 1] - groups_of_things[j], things[i - 1] - things[j]
    )
    set_off = table.is_set_off[i] * 2 + table.is_set_off[j]
    cues: Cues = [
        (None, sentences * 4 + turns),
        (None, sentences * _FORMS + form),
        (None, far * _FORMS + form),
        ("wording", overlap * _FORMS + form),
        ("wording", overlap * _FORMS + other_form),
        ("wording", (overlap * BUCKET_COUNT + far) * 2 + table.is_pronoun[i]),
        ("wording", (overlap * 4 + pairs.extra_words) * 4 + _alike_between(table.stem, i, j)),
        ("agreement", form * _FORMS + other_form),
        ("agreement", (table.plural[i] * 2 + table.plural[j]) * _FORMS + form),
        ("agreement", (table.sex[i] * len(Sex) + table.sex[j]) * _FORMS + form),
        (
            "agreement",
            ((form == other_form) * 4 + _alike_between(table.form, i, j)) * _FORMS + form,
        ),
        ("salience", bucket(rivals) * _FORMS + form),
        ("salience", _repeats(table)[j] * _FORMS + form),
        ("salience", _position(table, i, j) * _FORMS + form),
        ("speakers", (voice * 16 + persons) * 2 + table.is_group),
        ("speakers", (same_participant * 16 + persons) * 2 + table.is_group),
        ("speakers", (same_participant * 16 + persons) * 4 + turns),
        ("speakers", ((voice == 1) * 4 + set_off) * 16 + persons),
        ("speakers", (voice * 2 + (form == other_form)) * _FORMS + form),
        ("speakers", ((voice == 1) * len(Overlap) + overlap) * 7 + (form - Form.THAT).clip(0)),
    ]
    return cue_rows(cues, groups)


def _repeats(table: EnglishTable) -> np.ndarray:
    return bucket(np.bincount(table.stem)[table.stem] - 1)


def _role(table: EnglishTable, i: np.ndarray, person: np.ndarray) -> np.ndarray:
    """Who a person is to candidate i: unknown, its speaker, its addressee or someone else."""
    roles = [person == NOBODY, person == table.speaker[i], person == table.addressee[i]]
    return np.select(roles, [0, 1, 2], 3)


def _alike_between(values: np.ndarray, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    """How many candidates between j and i have j's value, up to 3."""
    keys = np.sort(values * len(values) + np.arange(len(values)))
    base = values[j] * len(values)
    return (keys.searchsorted(base + i) - keys.searchsorted(base + j) - 1).clip(max=3)


def _position(table: EnglishTable, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    """Inside the other, right after it, or joined to it by a comma, a conjunction or a copula."""
    gap, words = table.start[i] - table.end[j], table.words[table.end]
    follows = [
        np.array([word in joiners for word in words])[j] & (gap == 1)
        for joiners in ((",",), lexicon.COORDINATORS, lexicon.COPULAS)
    ]
    relations = [(gap < 0) & (table.head[i] == table.head[j]), gap < 0, gap == 0, *follows]
    return np.select(relations, range(1, len(relations) + 1), 0)
