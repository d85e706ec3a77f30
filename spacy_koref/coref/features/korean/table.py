"""All that the rules and the ranker know about a Doc's candidates, an array for each attribute."""

from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from spacy.tokens import Doc

from ....annotation import SPEAKERS_KEY, get_speakers
from ....grouping import number_keys
from ....korean.reference.names import name_forms
from ....korean.reference.pronoun_numbers import PRONOUN_NUMBERS
from ....korean.reference.quotations import attribute, find_quotations
from ....korean.reference.referents import (
    Case,
    Category,
    Kind,
    case_of,
    describe,
    settle_genders,
)
from ....korean.reference.roles import arc_carrier, is_nominal
from ....korean.tokens.morphemes import Morphemes
from ..speakers import NOBODY, SpeakerNames, Turns
from .candidates import Candidate

LABEL_HASHES = 13


class Attributions(NamedTuple):
    """For each quotation: the nearest subject on each side, and the one taken to be speaking."""

    subject_before: np.ndarray
    subject_after: np.ndarray
    speaker: np.ndarray


class MentionTable:
    def __init__(self, doc: Doc, tokens: Morphemes, candidates: list[Candidate]) -> None:
        self.size = len(candidates)
        self.start, self.end, self.core_start = np.array(
            [(c.start, c.end, c.core_start) for c in candidates]
        ).T
        labels = [candidate.label for candidate in candidates]
        self.listed = np.array(
            [0 if x is None else 1 + crc32(x.encode()) % LABEL_HASHES for x in labels]
        )
        self.referents = [describe(tokens, c.core_start, c.end) for c in candidates]
        self.referents = settle_genders(self.referents)
        traits = [(r.kind, r.category, r.gender, r.plural) for r in self.referents]
        self.kind, self.category, self.gender, self.plural = np.array(traits, dtype=np.int64).T
        self.case = np.array([case_of(tokens, c.end) for c in candidates], dtype=np.int64)
        self.text = number_keys(referent.text for referent in self.referents)
        self.head = number_keys(referent.head for referent in self.referents)
        self.pronoun = np.array([PRONOUN_NUMBERS.get(r.text, 0) for r in self.referents])
        last = self.end - 1
        self.sentence = np.array(tokens.sentences)[last]
        self.line = np.array(tokens.lines)[last]
        self.is_name = (self.kind == Kind.NAME) | (self.kind == Kind.TITLED)
        self.is_pronoun = self.kind >= Kind.THIRD
        self.is_deictic = (self.kind == Kind.FIRST) | (self.kind == Kind.SECOND)
        self.is_subject = (self.case == Case.TOPIC) | (self.case == Case.SUBJECT)
        self.is_modifier = (self.case == Case.BARE) & np.array(
            [is_nominal(tokens, end) for end in self.end.tolist()]
        )
        self.is_person = self.category == Category.PERSON
        # Salient candidates are compared with those near them, the rest only by their words.
        self.is_salient = (self.kind != Kind.COMMON) | (self.category > 0) | (self.plural > 0)
        self.is_salient |= (self.listed > 0) | (self.case == Case.TOPIC)
        self.is_salient &= self.category != Category.QUANTITY
        self._add_syntax(tokens)
        self._add_quotations(tokens)
        self._add_turns(doc)

    def _add_syntax(self, tokens: Morphemes) -> None:
        """`governor` is the token that the candidate's word depends on."""
        heads, deps = np.array(tokens.heads), tokens.deps
        carriers = [arc_carrier(tokens, end - 1) for end in self.end.tolist()]
        self.governor = heads[carriers]
        self.in_main_clause = heads[self.governor] == self.governor
        self.role = np.array([crc32(deps[i].encode()) for i in carriers])
        self.is_bracketed = np.array([tokens.texts[i - 1] == "(" for i in self.start.tolist()])

    def _add_quotations(self, tokens: Morphemes) -> None:
        """`quotation` numbers the one that a candidate is in, and indexes `attributions`."""
        found = find_quotations(tokens)
        self.quotation = np.full(self.size, NOBODY)
        for number, quotation in enumerate(found):
            first, last = self.end.searchsorted([quotation.start, quotation.end], side="right")
            self.quotation[first:last] = number
        can_speak = self.is_person | (self.is_name & (self.category != Category.PLACE))
        subjects = np.flatnonzero(self.is_subject & can_speak & (self.quotation == NOBODY))
        mentions, positions = subjects.tolist(), (self.end[subjects] - 1).tolist()
        rows = [attribute(tokens, quotation, mentions, positions) for quotation in found]
        people = [(row.subject_before, row.subject_after, row.speaker) for row in rows]
        # The last row answers for index NOBODY.
        columns = np.array([*people, (NOBODY, NOBODY, NOBODY)], dtype=np.int64).T
        self.attributions = Attributions(*columns)
        self.quoted_speaker = self.attributions.speaker[self.quotation]

    def _add_turns(self, doc: Doc) -> None:
        """`participant` numbers the speaker that a candidate stands for, where turns are given."""
        self.participant = np.full(self.size, NOBODY)
        if SPEAKERS_KEY not in doc.spans:
            return
        turns, last = Turns(get_speakers(doc)), self.end - 1
        person = np.where(self.kind == Kind.FIRST, turns.speaker[last], turns.addressee[last])
        is_known = self.is_deictic & (self.quotation == NOBODY) & (person != NOBODY)
        self.participant[is_known] = _participant(person, is_group=self.plural)[is_known]
        names = SpeakerNames(turns.names, name_forms)
        for index in np.flatnonzero(self.is_name).tolist():
            referent = self.referents[index]
            if (speaker := names.find(referent.text, "".join(referent.name))) != NOBODY:
                self.participant[index] = _participant(speaker, is_group=False)


def _participant(speaker: Any, *, is_group: Any) -> Any:
    """Each speaker is two participants: "I", and the group that they call "we"."""
    return 2 * speaker + is_group
