"""Categorical features of candidates and of pairs, in groups that can be left out.

Saved weights depend on each cue's place and digits: append cues, and change none.
"""

from collections.abc import Collection

import numpy as np

from ....korean.reference.referents import Case, Kind
from ..cues import ROWS_PER_CUE, CueGroup, Cues, Digit, bucket, cue_rows, flag, pack, scale
from ..speakers import NOBODY
from .pairs import Pairs, topic_of
from .sizes import CASES, CATEGORIES, GENDERS, KINDS, MATCHES, RULES
from .table import LABEL_HASHES, MentionTable
from .wording import Match

_ROLE_HASHES = 101
# 0 for most kinds, then first, second and third person
_PERSON = np.array([{Kind.FIRST: 1, Kind.SECOND: 2, Kind.THIRD: 3}.get(kind, 0) for kind in Kind])


def mention_cues(
    table: MentionTable, pairs: Pairs, rules: np.ndarray, groups: Collection[CueGroup]
) -> np.ndarray:
    """Embedding rows, (candidates, cues)."""
    best_match, rule, recalled = (np.zeros(table.size, dtype=np.int64) for _ in range(3))
    strongest = pairs.best(np.where(pairs.match > 0, -pairs.match, -len(Match)))
    best_match[pairs.mention[strongest]] = pairs.match[strongest]
    rule[pairs.mention[rules > 0]] = rules[rules > 0]
    recalled[pairs.antecedent[rules > 0]] = rules[rules > 0]
    repeats = scale(np.bincount(table.text)[table.text] - 1)
    is_topical = table.text == table.text[topic_of(table)]
    kind = Digit(table.kind, KINDS)
    cues: Cues = [
        (None, bucket(table.end - table.core_start)),
        ("agreement", pack(kind, Digit(table.category, CATEGORIES))),
        ("agreement", pack(Digit(table.gender, GENDERS), flag(table.plural))),
        ("agreement", table.pronoun % ROWS_PER_CUE),
        ("salience", pack(Digit(table.case, CASES), flag(table.in_main_clause))),
        ("salience", table.role % _ROLE_HASHES),
        ("salience", pack(flag(is_topical), kind)),
        ("salience", pack(flag(table.is_bracketed), flag(table.sentence == 0))),
        ("wording", pack(repeats, kind)),
        ("wording", pack(Digit(best_match, MATCHES), kind)),
        ("wording", np.minimum([len(referent.text) for referent in table.referents], 8)),
        ("speakers", pack(flag(table.quotation != NOBODY), kind)),
        ("salience", pack(flag(table.is_modifier), kind)),
        ("tagger", pack(Digit(table.listed, LABEL_HASHES + 1), kind)),
        ("rules", pack(Digit(rule, RULES))),
        ("rules", pack(Digit(recalled, RULES))),
    ]
    return cue_rows(cues, groups)


def pair_cues(
    table: MentionTable, pairs: Pairs, rules: np.ndarray, groups: Collection[CueGroup]
) -> np.ndarray:
    """Embedding rows, (pairs, cues)."""
    i, j = pairs.mention, pairs.antecedent

    def both(values: np.ndarray, size: int) -> tuple[Digit, Digit]:
        return Digit(values[i], size), Digit(values[j], size)

    kind, other_kind = both(table.kind, KINDS)
    person, other_person = both(_PERSON[table.kind], 4)
    match = Digit(pairs.match, MATCHES)
    sentences = scale(table.sentence[i] - table.sentence[j])
    lines = Digit(np.abs(table.line[i] - table.line[j]), 3)
    people, subjects = np.cumsum(table.is_person), np.cumsum(table.is_person & table.is_subject)
    named = np.cumsum(table.is_person & table.is_subject & ~table.is_pronoun)
    subjects_between = scale(subjects[i - 1] - subjects[j])
    named_between = Digit((named[i - 1] - named[j]).clip(0), 4)
    spoke_last = flag(_is_attributed(table, table.attributions.speaker, i, j, shift=-1))
    cues: Cues = [
        (None, pack(sentences, lines)),
        (None, pack(scale((table.core_start[i] - table.end[j]) // 2), flag(j > i))),
        ("wording", pack(match, kind)),
        ("wording", pack(match, other_kind)),
        ("wording", pack(match, sentences)),
        ("agreement", pack(kind, other_kind)),
        ("agreement", pack(*both(table.category, CATEGORIES), flag(table.is_name[j]))),
        ("agreement", pack(*both(table.gender, GENDERS), flag(table.is_pronoun[i]))),
        ("agreement", pack(*both(table.plural, 2), kind)),
        ("salience", pack(*both(table.case, CASES))),
        ("salience", pack(scale(people[i] - people[j]), kind)),
        ("salience", pack(subjects_between, flag(table.is_subject[j]), person)),
        ("salience", pack(_syntax(table, i, j), kind)),
        ("salience", pack(flag(table.text[j] == table.text[topic_of(table)]), kind)),
        ("speakers", pack(_voices(table, i, j), person, other_person)),
        ("speakers", pack(*_speaker_roles(table, i, j), person)),
        ("speakers", pack(*_speaker_roles(table, j, i), other_person)),
        ("speakers", pack(spoke_last, flag(_same_speaker(table, i, j)), person, other_person)),
        ("salience", pack(named_between, person, other_kind)),
        ("rules", pack(Digit(rules, RULES), sentences)),
        ("rules", pack(_agrees_with_rule(table, i, j, rules), kind)),
    ]
    return cue_rows(cues, groups)


def _agrees_with_rule(
    table: MentionTable, i: np.ndarray, j: np.ndarray, rules: np.ndarray
) -> Digit:
    """No rule chose for i, or its choice is not j's entity, or it is."""
    chosen = np.full(table.size, NOBODY)
    chosen[i[rules > 0]] = j[rules > 0]
    choice = chosen[i]
    shares_choice = (
        (choice == chosen[j]) | (table.text[choice] == table.text[j]) | (chosen[choice] == j)
    )
    return Digit((shares_choice + 1) * (choice != NOBODY), 3)


def _syntax(table: MentionTable, i: np.ndarray, j: np.ndarray) -> Digit:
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
    return Digit(np.select(relations, range(1, len(relations) + 1), 0), len(relations) + 1)


def _voices(table: MentionTable, i: np.ndarray, j: np.ndarray) -> Digit:
    """Narration, one side quoted, or how many quotations apart: turns tend to alternate."""
    own, other = table.quotation[i], table.quotation[j]
    apart = np.abs(own - other)
    both = 3 + np.where(apart < 6, apart, 6 + apart % 2)
    sides = pack(flag(own != NOBODY), flag(other != NOBODY))
    return Digit(np.where((own == NOBODY) | (other == NOBODY), sides, both), 11)


def _speaker_roles(table: MentionTable, i: np.ndarray, j: np.ndarray) -> list[Digit]:
    """Whether j is the speaker of i's quotation, the subject after it, and the one before it."""
    people = table.attributions
    roles = people.speaker, people.subject_after, people.subject_before
    return [flag(_is_attributed(table, role, i, j)) for role in roles]


def _is_attributed(
    table: MentionTable, role: np.ndarray, i: np.ndarray, j: np.ndarray, *, shift: int = 0
) -> np.ndarray:
    """Whether j has the words of whoever has this role for i's quotation, or one `shift` away."""
    holders = role[np.where(table.quotation == NOBODY, NOBODY, table.quotation + shift)]
    return np.where(holders == NOBODY, NOBODY, table.text[holders])[i] == table.text[j]


def _same_speaker(table: MentionTable, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    speaker = np.where(table.quoted_speaker == NOBODY, NOBODY, table.text[table.quoted_speaker])
    return (speaker[i] == speaker[j]) & (speaker[i] != NOBODY)
