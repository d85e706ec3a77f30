"""All that the rules and the ranker know about a Doc's candidates, an array for each attribute."""

from zlib import crc32

import numpy as np
from spacy.tokens import Doc

from ....annotation import SPEAKERS_KEY, get_spans
from ....grouping import number_keys
from ....korean.reference.names import name_forms
from ....korean.reference.quotations import attribute, find_quotations
from ....korean.reference.referents import (
    PRONOUN_NUMBERS,
    Case,
    Category,
    Kind,
    case_of,
    describe,
    settle_genders,
)
from ....korean.tokens.morphemes import Morphemes
from ....korean.tokens.tags import NOMINAL_TAGS
from ...candidates import Candidate

NOBODY = -1


class MentionTable:
    def __init__(self, doc: Doc, tokens: Morphemes, candidates: list[Candidate]) -> None:
        self.size = len(candidates)
        self.start, self.end, self.core_start = np.array([c[:3] for c in candidates]).T
        labels = [candidate.label for candidate in candidates]
        self.listed = np.array([0 if x is None else 1 + crc32(x.encode()) % 13 for x in labels])
        self.referents = [describe(tokens, c.core_start, c.end) for c in candidates]
        self.referents = settle_genders(self.referents)
        traits = np.array([referent[:4] for referent in self.referents], dtype=np.int64)
        self.kind, self.category, self.gender, self.plural = traits.T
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
            [tokens.tags[end] in NOMINAL_TAGS for end in self.end.tolist()]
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
        carriers = self.end - 1
        is_inner = np.array([deps[i] in ("affix", "appos") for i in carriers.tolist()])
        carriers = np.where(is_inner, heads[carriers], carriers)
        self.governor = heads[carriers]
        self.in_main_clause = heads[self.governor] == self.governor
        self.role = np.array([crc32(deps[i].encode()) for i in carriers.tolist()])
        self.is_bracketed = np.array([tokens.texts[i - 1] == "(" for i in self.start.tolist()])

    def _add_quotations(self, tokens: Morphemes) -> None:
        """`quotation` numbers the one that a candidate is in; `quotations` has a row for each."""
        found = find_quotations(tokens)
        self.quotation = np.full(self.size, NOBODY)
        for number, quotation in enumerate(found):
            self.quotation[slice(*self.end.searchsorted(quotation[:2], side="right"))] = number
        can_speak = self.is_person | (self.is_name & (self.category != Category.PLACE))
        subjects = np.flatnonzero(self.is_subject & can_speak & (self.quotation == NOBODY))
        mentions, positions = subjects.tolist(), (self.end[subjects] - 1).tolist()
        rows = [attribute(tokens, quotation, mentions, positions) for quotation in found]
        # The last row answers for index NOBODY.
        self.quotations = np.array([*rows, (NOBODY,) * 5], dtype=np.int64)
        self.quoted_speaker = self.quotations[self.quotation, 4]

    def _add_turns(self, doc: Doc) -> None:
        """`participant` numbers the speaker that a candidate stands for, where turns are given.

        "You" is the nearest other speaker, looking back first. "We" is a group for each speaker.
        """
        self.participant = np.full(self.size, NOBODY)
        turns = sorted(get_spans(doc, SPEAKERS_KEY), key=lambda turn: turn.start)
        names = [turn.label_ for turn in turns]
        numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
        addressee = next((numbers[name] for name in names if name != names[0]), len(numbers))
        for position, turn in enumerate(turns):
            if position and names[position - 1] != turn.label_:
                addressee = numbers[names[position - 1]]
            inside = np.arange(*self.end.searchsorted([turn.start, turn.end], side="right"))
            inside = inside[self.is_deictic[inside] & (self.quotation[inside] == NOBODY)]
            is_first = self.kind[inside] == Kind.FIRST
            person = np.where(is_first, numbers[turn.label_], addressee)
            self.participant[inside] = 2 * person + self.plural[inside]
        if turns:
            self._name_participants(numbers)

    def _name_participants(self, numbers: dict[str, int]) -> None:
        owners: dict[str, set[int]] = {}
        for speaker, number in numbers.items():
            for form in name_forms(speaker):
                owners.setdefault(form, set()).add(number)
        for index in np.flatnonzero(self.is_name).tolist():
            referent = self.referents[index]
            found = owners.get(referent.text) or owners.get("".join(referent.name), set())
            if len(found) == 1:
                self.participant[index] = 2 * min(found)
