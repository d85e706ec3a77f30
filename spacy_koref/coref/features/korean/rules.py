"""High-precision rules. Each mention follows the first rule that finds it an antecedent."""

from enum import IntEnum

import numpy as np

from ....korean.reference.referents import Case, Category, Gender, Kind
from ..speakers import NOBODY
from .pairs import Pairs, topic_of
from .table import MentionTable
from .wording import Match


class Rule(IntEnum):
    """In order of precedence. Saved weights depend on the numbers: append only."""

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


def gender_agreement(table: MentionTable, pairs: Pairs) -> np.ndarray:
    """From -4, a sure mismatch, through 0, unknown, to 4."""
    leaning = _LEANING[table.gender]
    return leaning[pairs.mention] * leaning[pairs.antecedent]


def apply_rules(table: MentionTable, pairs: Pairs) -> np.ndarray:
    """For each pair, the rule that chose it, or 0. A mention has one chosen pair at most."""
    tests = _PairTests(table, pairs)
    rules = list(Rule)[1:]
    rule = np.select([getattr(tests, rule.name.lower())() for rule in rules], rules, Rule.NONE)
    # Where turns have speakers, "I" and "you" are settled already.
    rule[((table.participant != NOBODY) & table.is_deictic)[pairs.mention]] = Rule.NONE
    by_salience = np.isin(rule, [Rule.CATEGORY_NOUN, Rule.PERSONAL_PRONOUN, Rule.PLACE_PRONOUN])
    preference = np.where(by_salience, tests.salience(), -pairs.match * (rule == Rule.SHORT_NAME))
    chosen = pairs.best(np.where(rule > 0, preference - 100.0 * rule, -np.inf))
    choices = np.zeros_like(rule)
    choices[chosen] = rule[chosen]
    return choices


class _PairTests:
    """A method for each rule: which pairs, of a mention i and an antecedent j, it allows."""

    def __init__(self, table: MentionTable, pairs: Pairs) -> None:
        i, j = pairs.mention, pairs.antecedent
        self.table, self.i, self.j, self.match = table, i, j, pairs.match
        self.kind, self.other_kind = table.kind[i], table.kind[j]
        self.category, self.other_category = table.category[i], table.category[j]
        self.distance = table.sentence[i] - table.sentence[j]
        self.same_number = table.plural[i] == table.plural[j]
        self.in_same_voice = table.quotation[i] == table.quotation[j]
        self.leaning = gender_agreement(table, pairs)
        self.agrees = self.same_number & (self.leaning > -2)
        self.is_apart = table.end[j] <= table.core_start[i]
        self.points_back = (self.kind == Kind.DEMONSTRATIVE) & self.is_apart & (self.distance <= 3)
        # A proper noun that the entity tagger passed over may be of any category.
        self.is_untyped = (table.is_name & (table.category == Category.UNKNOWN))[j]
        is_group = (table.plural > 0) & (table.kind == Kind.COMMON)
        self.may_be_person = (table.is_person | is_group)[j] | self.is_untyped

    def same_name(self) -> np.ndarray:
        is_same_person = (self.match == Match.SAME_NAME) & self.table.is_person[self.i]
        return self.table.is_name[self.i] & ((self.match == Match.SAME_TEXT) | is_same_person)

    def short_name(self) -> np.ndarray:
        is_short = (self.match == Match.SURNAME_AND_TITLE) | (self.match == Match.PART_OF_NAME)
        is_short &= self.table.is_person[self.j] | self.is_untyped
        gains_title = (self.kind == Kind.TITLED) & (self.other_kind == Kind.NAME)
        is_surname = (self.match == Match.SURNAME) & gains_title
        return (is_short & (self.category <= Category.PERSON)) | is_surname

    def clipped_name(self) -> np.ndarray:
        is_name = self.table.is_name[self.i] & (self.category != Category.PLACE)
        of_organisation = self.other_category == Category.ORGANISATION
        return (self.match == Match.CLIPPED) & is_name & of_organisation

    def same_voice(self) -> np.ndarray:
        same_person = self.table.is_deictic[self.i] & (self.kind == self.other_kind)
        return same_person & self.in_same_voice & self.same_number

    def quoted_speaker(self) -> np.ndarray:
        is_speaker = self.table.quoted_speaker[self.i] == self.j
        return (self.kind == Kind.FIRST) & is_speaker & self.same_number

    def repeated_noun(self) -> np.ndarray:
        is_repeated = (self.match != Match.NONE) & (self.match != Match.CLIPPED)
        return self.points_back & is_repeated & ~self.table.is_pronoun[self.j]

    def category_noun(self) -> np.ndarray:
        """이 회사, and 회사는 as the subject of the sentence after the name's."""
        table, other_is_subject = self.table, self.table.is_subject[self.j]
        is_lone = (table.kind == Kind.COMMON) & (table.end - table.start == 1) & table.is_subject
        is_lone &= table.category == Category.ORGANISATION
        refers = self.points_back | (is_lone[self.i] & other_is_subject & (self.distance == 1))
        fits = (self.category == self.other_category) | (self.is_untyped & other_is_subject)
        is_specific = (table.is_name | (table.kind == Kind.DEMONSTRATIVE))[self.j]
        return refers & fits & (self.category != Category.UNKNOWN) & self.agrees & is_specific

    def reflexive(self) -> np.ndarray:
        is_agent = self.may_be_person | (self.other_category == Category.ORGANISATION)
        is_subject = (self.distance == 0) & self.table.is_subject[self.j] & self.in_same_voice
        return (self.kind == Kind.REFLEXIVE) & is_subject & is_agent

    def personal_pronoun(self) -> np.ndarray:
        table = self.table
        is_third = ~table.is_deictic & (table.kind != Kind.REFLEXIVE) & (table.case != Case.COPULA)
        # 민수가 그를 보았다: a pronoun does not stand for another argument of its own verb.
        is_free = (table.governor[self.i] != table.governor[self.j]) & self.is_apart
        fits = self.may_be_person & is_third[self.j] & self.agrees
        return (self.kind == Kind.THIRD) & fits & is_free & (self.distance <= 6)

    def place_pronoun(self) -> np.ndarray:
        is_place = self.other_category == Category.PLACE
        return (self.kind == Kind.PLACE) & is_place & (self.distance <= 2) & self.is_apart

    def addressee(self) -> np.ndarray:
        table = self.table
        is_quoted = table.quotation != NOBODY
        is_addressed = table.is_person & (table.case == Case.DATIVE) & ~is_quoted
        is_you = (self.kind == Kind.SECOND) & is_quoted[self.i]
        return is_you & is_addressed[self.j] & (self.distance <= 1) & self.same_number

    def salience(self) -> np.ndarray:
        """How much in focus the antecedent is: near, a topic or subject, named, and agreeing."""
        table, j = self.table, self.j
        subjecthood = np.where(table.case == Case.TOPIC, 1.6, 1.2) + 0.5 * table.in_main_clause
        return (
            (subjecthood * table.is_subject)[j] * (self.kind != Kind.PLACE)
            + 1.0 * ((self.other_kind != Kind.COMMON) & ~self.is_untyped)
            + 0.5 * (j == topic_of(table))
            + 1.5 * self.leaning.clip(-2, 1)
            + 1.5 * self.in_same_voice
            - 1.0 * self.distance
        )
