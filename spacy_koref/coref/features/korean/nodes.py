"""What the joint resolver links: speakers, mentions, predicates and quotations, in one table."""

from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ....annotation import SPEAKERS_KEY, get_spans
from ....annotation.references import WRITER
from ....korean.reference.names import name_forms, surname
from ....korean.reference.places import NO_QUOTATION, Places, Role, Survey
from ....korean.reference.referents import (
    Case,
    Category,
    Gender,
    Kind,
    Referent,
    case_of,
    describe,
    settle_genders,
)
from ....korean.tokens.morphemes import Morphemes

NOBODY = -1
LETTERS = 10  # how many of a mention's last letters are compared


class Wording(NamedTuple):
    """The nodes' words. Strings are numbered within their Doc, and 0 is the empty one."""

    kind: np.ndarray
    category: np.ndarray
    gender: np.ndarray
    plural: np.ndarray
    case: np.ndarray
    text: np.ndarray
    head: np.ndarray
    name: np.ndarray
    surname: np.ndarray
    named_speaker: np.ndarray  # the speaker whose label it is, or NOBODY


class Described(NamedTuple):
    referent: Referent
    numbers: tuple[int, ...]  # a row of `Wording`
    letters: str  # the last ones, last first


_NO_MENTION = Described(
    Referent(Kind.COMMON, Category.UNKNOWN, Gender.UNKNOWN, False, "", ""),
    (*[0] * (len(Wording._fields) - 1), NOBODY),
    "\0" * LETTERS,
)


class Setting:
    """A Doc's speakers and sentences. It holds no Span, so training can keep it."""

    def __init__(self, doc: Doc, survey: Survey) -> None:
        self.survey, self.tokens = survey, Morphemes(doc)
        turns = sorted(get_spans(doc, SPEAKERS_KEY), key=lambda turn: turn.start)
        self.has_turns = bool(turns)
        self.speakers = list(dict.fromkeys(turn.label_ for turn in turns)) or [WRITER]
        numbers = {label: number for number, label in enumerate(self.speakers)}
        self.turn_speakers = [numbers[turn.label_] for turn in turns] or [0]
        starts = np.array([turn.start for turn in turns], dtype=np.int64)
        self.turn_of = np.maximum(starts.searchsorted(np.arange(len(doc)), side="right") - 1, 0)
        self.sentence_of, self.line_of = (
            np.array(self.tokens.sentences),
            np.array(self.tokens.lines),
        )
        self.heads = np.array(self.tokens.heads)
        self._owners: dict[str, int] = {}
        for label, number in numbers.items() if turns else ():
            for form in name_forms(label):
                self._owners[form] = NOBODY if form in self._owners else number
        self._numbers = {"": 0}
        self._described: dict[tuple[int, int], Described] = {}

    def describe(self, start: int, end: int) -> Described:
        if (start, end) not in self._described:
            referent = describe(self.tokens, start, end)
            name = "".join(referent.name)
            strings = referent.text, referent.head, name, name and surname(referent.name)
            owners = [
                self._owners.get(each, NOBODY) for each in (referent.text, name, referent.head)
            ]
            numbers = (
                *map(int, referent[:4]),
                int(case_of(self.tokens, end)),
                *(self._numbers.setdefault(string, len(self._numbers)) for string in strings),
                next((owner for owner in owners if owner != NOBODY), NOBODY),
            )
            letters = referent.text[: -LETTERS - 1 : -1].ljust(LETTERS, "\0")
            self._described[start, end] = Described(referent, numbers, letters)
        return self._described[start, end]


class Nodes:
    """The speakers, then the places that were kept. Each attribute has a row for each node."""

    def __init__(self, setting: Setting, places: Places, starts: np.ndarray) -> None:
        self.setting, self.speaker_count = setting, len(setting.speakers)
        self.size = self.speaker_count + len(starts)

        def after_speakers(column: np.ndarray, value: int) -> np.ndarray:
            return np.concatenate([[value] * self.speaker_count, column])

        self.role = after_speakers(places.role, Role.SPEAKER.value)
        self.start, self.end = after_speakers(starts, 0), after_speakers(places.end, 0)
        self.is_mention = after_speakers(places.is_mention, False)
        self.is_quotation = self.role == Role.QUOTATION.value
        self.token = np.where(self.is_quotation, self.start, np.maximum(self.end - 1, 0))
        self.sentence, self.line = setting.sentence_of[self.token], setting.line_of[self.token]
        self.turn = setting.turn_of[self.token]
        self.speaker = np.array(setting.turn_speakers)[self.turn]
        self.speaker[: self.speaker_count] = np.arange(self.speaker_count)
        self._add_wording()
        self._add_voices()
        heads, word_of = setting.heads, setting.survey.word_of
        self.word = word_of[self.token]
        # Within two steps, an arc leaves the word.
        above = heads[self.token]
        self.governor = word_of[np.where(word_of[above] == self.word, heads[above], above)]

    def _add_wording(self) -> None:
        extents = zip(self.start.tolist(), self.end.tolist(), self.is_mention.tolist())
        described = [
            self.setting.describe(s, e) if mention else _NO_MENTION for s, e, mention in extents
        ]
        self.referents = settle_genders([each.referent for each in described])
        self.wording = Wording(*np.array([each.numbers for each in described], dtype=np.int64).T)
        self.wording.gender[:] = [int(referent.gender) for referent in self.referents]
        letters = "".join(each.letters for each in described).encode("utf-32-le")
        self.letters = np.frombuffer(letters, dtype=np.int32).reshape(-1, LETTERS)
        self.is_topic = self.wording.case == Case.TOPIC.value
        self.is_subject = self.is_topic | (self.wording.case == Case.SUBJECT.value)
        self.is_person = self.wording.category == Category.PERSON.value

    def _add_voices(self) -> None:
        """`voice` is the node that utters each: its quotation, or else its speaker."""
        survey = self.setting.survey
        around = survey.quotation_of[np.where(self.is_quotation, self.start - 1, self.token)]
        around[self.is_quotation & (self.start == 0)] = NO_QUOTATION
        around[: self.speaker_count] = NO_QUOTATION
        node_at = np.full(len(survey.forms) + 1, NOBODY)
        node_at[self.start[self.is_quotation]] = self.is_quotation.nonzero()[0]
        self.is_quoted = around != NO_QUOTATION
        self.quotation = around
        self.voice = np.where(self.is_quoted, node_at[around], self.speaker)
