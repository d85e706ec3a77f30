"""High-precision rules. Each mention follows the first rule that finds it an antecedent."""

from enum import IntEnum

import numpy as np

from ..korean.referents import Case, Category, Gender, Kind
from .pairs import Pairs, topic_of
from .table import NOBODY, MentionTable
from .wording import Match


class Rule(IntEnum):
    NONE = 0
    SAME_NAME = 1
    SHORT_NAME = 2
    CLIPPED_NAME = 3
    SAME_VOICE = 4
    QUOTED_SPEAKER = 5
    REPEATED_NOUN = 6
    CATEGORY_NOUN = 7
    REFLEXIVE = 8
    PERSONAL_PRONOUN = 9
    PLACE_PRONOUN = 10
    ADDRESSEE = 11


_LEANING = np.zeros(len(Gender))
_LEANING[[Gender.MALE, Gender.FEMALE, Gender.LIKELY_MALE, Gender.LIKELY_FEMALE]] = 2, -2, 1, -1


def apply_rules(table: MentionTable, pairs: Pairs) -> np.ndarray:
    """For each pair, the rule that chose it, or 0. A mention has one chosen pair at most."""
    i, j, match = pairs.mention, pairs.antecedent, pairs.match
    kind, other_kind, category = table.kind[i], table.kind[j], table.category[j]
    distance = table.sentence[i] - table.sentence[j]
    is_name, is_short = (
        table.is_name[i],
        (match == Match.SURNAME_AND_TITLE) | (match == Match.PART_OF_NAME),
    )
    same_number = table.plural[i] == table.plural[j]
    same_voice = table.quotation[i] == table.quotation[j]
    leaning = _LEANING[table.gender[i]] * _LEANING[table.gender[j]]
    is_apart = table.end[j] <= table.core_start[i]
    # 민수가 그를 보았다: a pronoun does not stand for another argument of its own verb.
    is_free = (table.governor[i] != table.governor[j]) & is_apart
    is_demonstrative = (kind == Kind.DEMONSTRATIVE) & is_apart & (distance <= 3)
    # 삼성전자가 ... 회사는 ...
    is_lone_noun = (
        (kind == Kind.COMMON) & (table.category[i] == Category.ORGANISATION) & (distance == 1)
    )
    is_lone_noun &= (table.end - table.start == 1)[i] & table.is_subject[i] & table.is_subject[j]
    is_bare = table.is_name[j] & (category == Category.UNKNOWN)
    can_be_person = (
        table.is_person[j] | is_bare | ((table.plural[j] > 0) & (other_kind == Kind.COMMON))
    )
    is_third = (
        ~table.is_deictic[j] & (other_kind != Kind.REFLEXIVE) & (table.case[j] != Case.COPULA)
    )
    conditions = [
        (is_name & (match == Match.SAME_TEXT))
        | (is_name & (match == Match.SAME_NAME) & table.is_person[i]),
        (is_short & (table.is_person[j] | is_bare) & (table.is_person[i] | (table.category[i] == 0)))
        | ((match == Match.SURNAME) & (kind == Kind.TITLED) & (other_kind == Kind.NAME)),
        (match == Match.CLIPPED) & is_name & (category == Category.ORGANISATION)
        & (table.category[i] != Category.PLACE),
        table.is_deictic[i] & (kind == other_kind) & same_voice & same_number,
        (kind == Kind.FIRST) & (table.quoted_speaker[i] == j) & same_number,
        is_demonstrative & (match > 0) & ~table.is_pronoun[j] & (match != Match.CLIPPED),
        (is_demonstrative | is_lone_noun) & ((table.category[i] == category) | (is_bare & table.is_subject[j]))
        & (table.category[i] > 0) & same_number & (leaning > -2)
        & (table.is_name[j] | (other_kind == Kind.DEMONSTRATIVE)),
        (kind == Kind.REFLEXIVE) & (distance == 0) & table.is_subject[j] & same_voice
        & (can_be_person | (category == Category.ORGANISATION)),
        (kind == Kind.THIRD) & can_be_person & is_third & same_number & (leaning > -2) & is_free
        & (distance <= 6),
        (kind == Kind.PLACE) & (category == Category.PLACE) & (distance <= 2) & is_apart,
        (kind == Kind.SECOND) & (table.quotation[i] != NOBODY) & (table.quotation[j] == NOBODY)
        & table.is_person[j] & (table.case[j] == Case.DATIVE) & (distance <= 1) & same_number,
    ]  # fmt: skip
    rule = np.select(conditions, list(Rule)[1:], Rule.NONE)
    rule[(table.participant[i] != NOBODY) & table.is_deictic[i]] = Rule.NONE
    salience = (
        -1.0 * distance
        + np.where(table.case[j] == Case.TOPIC, 1.6, 1.2)
        * table.is_subject[j]
        * (kind != Kind.PLACE)
        + 1.0 * (other_kind != Kind.COMMON)
        + 0.5 * table.in_main_clause[j] * table.is_subject[j]
        + 0.5 * (j == topic_of(table))
        + 1.5 * leaning.clip(-2, 1)
        + 1.5 * same_voice
        - 1.0 * is_bare
        - 0.001 * (i - j)
    )
    by_salience = (
        (rule == Rule.CATEGORY_NOUN)
        | (rule == Rule.PERSONAL_PRONOUN)
        | (rule == Rule.PLACE_PRONOUN)
    )
    preference = np.where(by_salience, salience, -match * (rule == Rule.SHORT_NAME))
    chosen = pairs.best(np.where(rule > 0, preference - 100.0 * rule, -np.inf))
    choices = np.zeros_like(rule)
    choices[chosen] = rule[chosen]
    return choices
