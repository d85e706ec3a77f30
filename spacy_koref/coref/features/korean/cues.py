"""Categorical features of candidates and of pairs, in groups that can be left out."""

from collections.abc import Collection
from typing import Literal, get_args

import numpy as np

from ....korean.reference.referents import Case, Category, Gender, Kind
from .pairs import Pairs, topic_of
from .table import NOBODY, MentionTable
from .wording import Match

CueGroup = Literal["wording", "agreement", "salience", "speakers", "tagger", "rules"]
CUE_GROUPS: tuple[CueGroup, ...] = get_args(CueGroup)
# Each cue owns this many rows of an embedding table.
ROWS_PER_CUE = 192
MENTION_CUES, PAIR_CUES = 16, 21

_BUCKETS = np.searchsorted([0, 1, 2, 3, 4, 6, 9, 14, 24, 48], np.arange(64))
BUCKET_COUNT = 11
Cues = list[tuple[CueGroup | None, np.ndarray]]


def bucket(values: np.ndarray) -> np.ndarray:
    """0 to 10, about logarithmic."""
    return _BUCKETS[np.minimum(np.abs(values), len(_BUCKETS) - 1)]


def cue_rows(cues: Cues, groups: Collection[CueGroup]) -> np.ndarray:
    table = np.zeros((len(cues), len(cues[0][1])), dtype=np.int32)
    for number, (group, values) in enumerate(cues):
        table[number] = (values if group is None or group in groups else 0) + number * ROWS_PER_CUE
    return np.ascontiguousarray(table.T)


def mention_cues(
    table: MentionTable, pairs: Pairs, rules: np.ndarray, groups: Collection[CueGroup]
) -> np.ndarray:
    """Embedding rows, (candidates, MENTION_CUES)."""
    best_match, rule, recalled = (np.zeros(table.size, dtype=np.int64) for _ in range(3))
    strongest = pairs.best(np.where(pairs.match > 0, -pairs.match, -len(Match)))
    best_match[pairs.mention[strongest]] = pairs.match[strongest]
    rule[pairs.mention[rules > 0]] = rules[rules > 0]
    recalled[pairs.antecedent[rules > 0]] = rules[rules > 0]
    repeats = bucket(np.bincount(table.text)[table.text] - 1)
    is_topical = table.text == table.text[topic_of(table)]
    cues: Cues = [
        (None, bucket(table.end - table.core_start)),
        ("agreement", table.kind * len(Category) + table.category),
        ("agreement", table.gender * 2 + table.plural),
        ("agreement", table.pronoun % ROWS_PER_CUE),
        ("salience", table.case * 2 + table.in_main_clause),
        ("salience", table.role % 101),
        ("salience", is_topical * len(Kind) + table.kind),
        ("salience", table.is_bracketed * 2 + (table.sentence == 0)),
        ("wording", repeats * len(Kind) + table.kind),
        ("wording", best_match * len(Kind) + table.kind),
        ("wording", np.minimum([len(referent.text) for referent in table.referents], 8)),
        ("speakers", (table.quotation != NOBODY) * len(Kind) + table.kind),
        ("salience", table.is_modifier * len(Kind) + table.kind),
        ("tagger", table.listed * len(Kind) + table.kind),
        ("rules", rule),
        ("rules", recalled),
    ]
    return cue_rows(cues, groups)


def pair_cues(
    table: MentionTable, pairs: Pairs, rules: np.ndarray, groups: Collection[CueGroup]
) -> np.ndarray:
    """Embedding rows, (pairs, PAIR_CUES)."""
    i, j, match = pairs.mention, pairs.antecedent, pairs.match
    kind, other_kind = table.kind[i], table.kind[j]
    sentences = bucket(table.sentence[i] - table.sentence[j])
    people, subjects = np.cumsum(table.is_person), np.cumsum(table.is_person & table.is_subject)
    named = np.cumsum(table.is_person & table.is_subject & ~table.is_pronoun)
    # 0 for most, then first, second and third person
    person = np.array([{Kind.FIRST: 1, Kind.SECOND: 2, Kind.THIRD: 3}.get(k, 0) for k in Kind])
    persons = person[kind] * 4 + person[other_kind]
    chosen = np.full(table.size, NOBODY)
    chosen[i[rules > 0]] = j[rules > 0]
    choice = chosen[i]
    shares_choice = (
        (choice == chosen[j]) | (table.text[choice] == table.text[j]) | (chosen[choice] == j)
    )
    categories = table.category[i] * len(Category) + table.category[j]
    subjects_between = bucket(subjects[i - 1] - subjects[j]) * 2 + table.is_subject[j]
    last_speaker = _speaker_roles(table, i, j, -1) // 4
    cues: Cues = [
        (None, sentences * 3 + np.minimum(np.abs(table.line[i] - table.line[j]), 2)),
        (None, bucket((table.core_start[i] - table.end[j]) // 2) * 2 + (j > i)),
        ("wording", match * len(Kind) + kind),
        ("wording", match * len(Kind) + other_kind),
        ("wording", match * BUCKET_COUNT + sentences),
        ("agreement", kind * len(Kind) + other_kind),
        ("agreement", categories * 2 + table.is_name[j]),
        ("agreement", (table.gender[i] * len(Gender) + table.gender[j]) * 2 + table.is_pronoun[i]),
        ("agreement", (table.plural[i] * 2 + table.plural[j]) * len(Kind) + kind),
        ("salience", table.case[i] * len(Case) + table.case[j]),
        ("salience", bucket(people[i] - people[j]) * len(Kind) + kind),
        ("salience", subjects_between * 4 + person[kind]),
        ("salience", _syntax(table, i, j) * len(Kind) + kind),
        ("salience", (table.text[j] == table.text[topic_of(table)]) * len(Kind) + kind),
        ("speakers", _voices(table, i, j) * 16 + persons),
        ("speakers", _speaker_roles(table, i, j, 0) * 4 + person[kind]),
        ("speakers", _speaker_roles(table, j, i, 0) * 4 + person[other_kind]),
        ("speakers", (last_speaker * 2 + _same_speaker(table, i, j)) * 16 + persons),
        (
            "salience",
            (named[i - 1] - named[j]).clip(0, 3) * 4 * len(Kind)
            + person[kind] * len(Kind)
            + other_kind,
        ),
        ("rules", rules * BUCKET_COUNT + sentences),
        ("rules", (shares_choice + 1) * (choice != NOBODY) * len(Kind) + kind),
    ]
    return cue_rows(cues, groups)


def _syntax(table: MentionTable, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    governor = table.governor[j]
    heads_it = (governor >= table.core_start[i]) & (governor < table.end[i])
    relations = [
        table.end[j] > table.core_start[i],
        table.is_bracketed[i] & (table.start[i] - table.end[j] < 2),
        heads_it & (table.case[j] == Case.GENITIVE),
        heads_it & (table.case[j] == Case.COPULA),
        heads_it & table.is_subject[j],
        heads_it,
        (table.governor[i] == governor),
        (
            table.governor[table.end.searchsorted(table.governor[i] + 1).clip(max=table.size - 1)]
            == governor
        ),
    ]
    return np.select(relations, range(1, len(relations) + 1), 0)


def _voices(table: MentionTable, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    """Narration, one side quoted, or how many quotations apart: turns tend to alternate."""
    own, other = table.quotation[i], table.quotation[j]
    apart = np.abs(own - other)
    both = 3 + np.where(apart < 6, apart, 6 + apart % 2)
    return np.where(
        (own == NOBODY) | (other == NOBODY), (own != NOBODY) * 2 + (other != NOBODY), both
    )


def _speaker_roles(table: MentionTable, i: np.ndarray, j: np.ndarray, shift: int) -> np.ndarray:
    """Bits: whether j is the subject before i's quotation, the one after it, and its speaker."""
    quotation = np.where(table.quotation == NOBODY, NOBODY, table.quotation + shift)
    roles = table.quotations[quotation, 2:]
    texts = np.where(roles == NOBODY, NOBODY, table.text[roles])[i] == table.text[j][:, None]
    return texts[:, 0] + 2 * texts[:, 1] + 4 * texts[:, 2]


def _same_speaker(table: MentionTable, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    speaker = np.where(table.quoted_speaker == NOBODY, NOBODY, table.text[table.quoted_speaker])
    return (speaker[i] == speaker[j]) & (speaker[i] != NOBODY)
