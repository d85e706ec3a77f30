"""The subjects that clauses share, or take from the noun that they modify."""

from collections.abc import Mapping

from ...annotation.references import Reference
from ..wordlist import words
from .frames import Frame, Link
from .lexicon import REQUESTS, TRANSITIVES
from .moods import Mood
from .predicates import CAUSATIVE_ENDINGS
from .roles import head_noun, is_actor, is_topic
from .sentence import Sentence
from .words import Word

Subject = Word | Reference  # a word of the sentence, or the resolver's dropped subject

# After these endings the subject mostly stays the same.
_SAME_SUBJECT = words("고 고서 며 면서 어 어서 다가 다 어다 려고 려 고자 러 거나 느라 기 ㅁ")
# After these it mostly changes.
_NEW_SUBJECT = words("자 니 니까 면 다면 ㄴ다면 는다면 므로 길래 기에")
_SURE = 0.8  # a dropped subject with this score wins over someone in the sentence
_RECIPIENTS = ("에게", "한테", "께")


def modified_noun(frame: Frame) -> tuple[Word | None, Word | None]:
    """The noun after a relative clause, as that clause's (subject, object)."""
    noun, predicate = frame.head, frame.predicate
    if (
        noun is None
        or frame.link != Link.RELATIVE
        or (noun.verb is not None and not noun.is_copula)
    ):
        return None, None
    lacks_object = predicate.may_take_object and not frame.object
    if frame.subject:
        return None, noun if lacks_object else None
    may_act = is_actor(noun) or predicate.key.endswith("하+는")  # 북상하는 태풍
    if lacks_object and (predicate.stem in TRANSITIVES or not may_act):
        return None, noun
    return noun, None


class SubjectFinder:
    """Fills `subjects` for the clauses of one sentence. A doubtful one is left out."""

    def __init__(
        self, sentence: Sentence, moods: Mapping[Frame, Mood], dropped: Mapping[Frame, Reference]
    ) -> None:
        self._moods, self._dropped = moods, dropped
        self._given: dict[Frame, Word] = {}
        for frame in sentence.frames:
            if subject := frame.subject or _equated(frame, modified_noun(frame)[0]):
                self._given[frame] = subject
        self.subjects: dict[Frame, Subject] = dict(self._given)
        # For each clause, the latest topic or dropped subject of those that lead up to it.
        self._themes: dict[Frame, Subject | None] = {}
        self._actors: dict[Frame, Word | None] = {}  # the same, of subjects that can act
        self._read_forwards(sentence.frames)
        self._fall_back_on_topics(sentence)
        for frame in reversed(sentence.frames):
            if frame not in self.subjects and (found := self._from_after(frame)):
                self.subjects[frame] = found

    def _fall_back_on_topics(self, sentence: Sentence) -> None:
        """A topic reaches to the end of its sentence, wherever the parser has put it."""
        topics: dict[int, Word] = {}  # by quotation
        for frame in sentence.frames:
            topic = _topic(frame)
            if topic and (is_actor(topic) or (frame.link == Link.JOINED and not topics)):
                topics[topic.quotation] = topic
            topic = topics.get(frame.predicate.main.quotation)
            if topic and frame.link == Link.NONE:
                self.subjects.setdefault(frame, topic)

    def _read_forwards(self, frames: list[Frame]) -> None:
        leading: dict[Frame | None, Frame] = {}  # the last clause so far that is joined to each
        for frame in frames:
            is_joined = frame.link == Link.JOINED
            previous = leading.get(frame) or (leading.get(frame.parent) if is_joined else None)
            inherited = self._themes[previous] if previous else None
            theme = self._themes[frame] = _topic(frame) or self._dropped.get(frame) or inherited
            actor = frame.subject if frame.subject and is_actor(frame.subject) else None
            if previous and previous.predicate.ending.form not in _NEW_SUBJECT:
                actor = actor or self._actors[previous]
            self._actors[frame] = actor
            if frame not in self.subjects and (found := self._from_before(frame, previous)):
                self.subjects[frame] = found
            if is_joined or _is_reporter(theme, frame):
                leading[frame.parent] = frame

    def _from_before(self, frame: Frame, previous: Frame | None) -> Subject | None:
        if self._is_for_someone_else(frame):
            heard = self._dropped.get(frame) if frame.link == Link.REPORTED else None
            is_tight = previous and previous.predicate.ending.form in _SAME_SUBJECT
            own = previous.subject if previous and is_tight else None
            return own if own and not is_topic(own) else _recipient(frame) or heard
        dropped = self._dropped.get(frame)
        if dropped and (dropped.score is None or dropped.score >= _SURE):
            return dropped
        found = self._from_neighbours(frame, previous)
        if dropped and isinstance(found, Word):
            is_doer = is_actor(found) or (
                previous and previous.subject is found and previous.object
            )
            return found if is_doer else dropped
        return dropped or found

    def _from_neighbours(self, frame: Frame, previous: Frame | None) -> Subject | None:
        if previous and _opens_new_part(frame, previous):
            return None
        outer, theme = self._from_above(frame), self._themes[frame]
        if isinstance(outer, Word) and isinstance(theme, Word) and theme.number < outer.number:
            theme = outer if outer.number < frame.number else theme
        fallback = theme or outer or (self._actors[frame] if frame.predicate.is_deed else None)
        if previous is None or previous.link == Link.REPORTED:
            return fallback
        near = self.subjects.get(previous)
        if not isinstance(near, Word):
            return near or fallback
        if not is_topic(near):
            return near if _carries_over(near, previous, frame, fallback) else fallback
        if outer and not is_actor(near) and _needs_actor(previous, frame):
            return outer
        return near

    def _from_above(self, frame: Frame) -> Subject | None:
        """The subject of a clause around this one, if it is known by the time this one is read."""
        child = frame
        while child.parent and _is_controlled(child):
            if child is not frame and self._is_for_someone_else(child):
                return _recipient(child)
            parent = child.parent
            given = self._given.get(parent)
            if isinstance(given, Word) and (given.number < frame.number or not parent.subject):
                if parent.subject or is_actor(given):
                    return given if _may_control(given, child) else None
                if child is frame and _is_same_deed(child):
                    return given
            topics = (word for word in parent.others if is_topic(word) and is_actor(word))
            if topic := next((word for word in topics if word.number < frame.number), None):
                return topic
            child = parent
        return None

    def _from_after(self, frame: Frame) -> Subject | None:
        parent = frame.parent
        if not (parent and _is_controlled(frame)) or self._is_for_someone_else(frame):
            return None
        subject = self.subjects.get(parent)
        if not isinstance(subject, Word):
            is_shared = frame.link != Link.JOINED or frame.predicate.ending.form not in _NEW_SUBJECT
            return subject if is_shared else None
        if subject.number < frame.number:
            return subject if _may_control(subject, frame) else None
        if frame.link == Link.REPORTED:
            return subject if is_actor(subject) else None
        if frame.link != Link.JOINED or frame.predicate.ending.form in _NEW_SUBJECT:
            return None
        if frame.predicate.is_deed:
            return (
                subject if is_actor(subject) or parent.predicate.is_deed and parent.object else None
            )
        return subject if is_topic(subject) or not parent.subject else None

    def _is_for_someone_else(self, frame: Frame) -> bool:
        """Whether it is ordered, asked for or brought about by the subject of the next clause."""
        if frame.link == Link.REPORTED:
            return self._moods[frame] in ("ordered", "asked")
        if frame.link != Link.CONTENT or not frame.parent:
            return False
        is_caused = frame.predicate.ending.form in CAUSATIVE_ENDINGS
        return is_caused or frame.parent.predicate.stem in REQUESTS


def _topic(frame: Frame) -> Word | None:
    """Its subject, or the 그 of 그는 돈이 없다."""
    actors = [word for word in frame.others if is_actor(word)]
    return next((word for word in (*actors, frame.subject) if word and is_topic(word)), None)


def _is_reporter(theme: Subject | None, frame: Frame) -> bool:
    """In 그는 간다고 말했다 he speaks too, whichever verb the parser gave him to."""
    if not (frame.link == Link.REPORTED and frame.parent and isinstance(theme, Word)):
        return False
    acts = is_actor(theme) or bool(theme.entity or frame.object) or "+겠+" in frame.predicate.key
    return acts and theme.quotation == frame.parent.predicate.main.quotation


def _equated(frame: Frame, noun: Word | None) -> Word | None:
    """In 한빛전자는 전지를 만드는 회사다, it is 한빛전자 that makes them."""
    parent = frame.parent
    if noun and parent and parent.complement is noun and not parent.predicate.is_negated:
        is_common = not noun.entity and noun.noun[-1].tag != "NNP"
        if is_common and parent.subject and parent.subject.number < frame.number:
            return parent.subject
    return noun


def _recipient(frame: Frame) -> Word | None:
    if frame.parent is None:
        return None
    is_indirect = frame.predicate.main.quotation == frame.parent.predicate.main.quotation
    candidates = [*frame.parent.others, *(frame.others if is_indirect else ())]
    told = (word for word in candidates if word.particle in _RECIPIENTS)
    caused = frame.parent.object
    return next(told, caused if caused and caused.verb is None and is_actor(caused) else None)


def _is_controlled(frame: Frame) -> bool:
    """Whether a clause that has no subject is likely to have that of the clause around it."""
    predicate, head = frame.predicate, frame.head
    if frame.link == Link.JOINED:
        return True
    if frame.link == Link.REPORTED:
        is_duty = "어야" in predicate.key
        return predicate.is_deed and not is_duty and "+시+" not in predicate.key
    if frame.link == Link.CONTENT and head and frame.parent and head is frame.parent.subject:
        # 그는 돈을 빌린 사실이 있다, but not 돈을 빌리는 것이 어렵다.
        return frame.parent.predicate.stem in ("있", "없") and head_noun(head) != "것"
    return predicate.is_verb


def _may_control(subject: Word, frame: Frame) -> bool:
    parent = frame.parent
    if frame.object and parent and parent.predicate.is_passive and not is_actor(subject):
        return False  # 행사는 의견을 듣기 위해 마련됐다
    if frame.link == Link.JOINED or is_actor(subject):
        return True
    return frame.link == Link.CONTENT or bool(parent and parent.predicate.is_deed and parent.object)


def _opens_new_part(frame: Frame, previous: Frame) -> bool:
    """In 그는 신청하였고, 이를 받아들여 법원은 허가하였다, the court accepts."""
    parent, predicate = frame.parent, frame.predicate
    if not (parent and parent.subject and previous.predicate.is_complete and predicate.is_deed):
        return False
    is_tight = frame.link == Link.JOINED and predicate.ending.form in ("어", "어서", "기", "고자")
    return is_tight and parent.subject.number > frame.number and is_actor(parent.subject)


def _is_same_deed(frame: Frame) -> bool:
    """Whether a thing that the next clause modifies may be the subject of this one too."""
    if frame.link != Link.JOINED or frame.predicate.ending.form not in _SAME_SUBJECT:
        return False
    return not (frame.parent and _needs_actor(frame.parent, frame))


def _needs_actor(previous: Frame, frame: Frame) -> bool:
    """Whether a deed follows what merely happened or was so."""
    return frame.predicate.may_take_object and not previous.predicate.may_take_object


def _carries_over(subject: Word, previous: Frame, frame: Frame, other: Subject | None) -> bool:
    """Whether a subject that is no topic goes on to the next clause."""
    ending = previous.predicate.ending
    if ending.form in _NEW_SUBJECT or (not is_actor(subject) and _needs_actor(previous, frame)):
        return False
    if previous.predicate.is_complete and previous.predicate.is_deed and frame.predicate.is_passive:
        return False  # 그가 설계했으며, 1987년에 완공됐다
    if not (is_actor(subject) or previous.predicate.is_verb) and frame.predicate.is_verb:
        return False  # 내구성이 강해 널리 쓰인다
    if other is None:
        return is_actor(subject) or ending.form in _SAME_SUBJECT or ending.tag == "ETM"
    if isinstance(other, Word) and frame.subject is None and frame.link == Link.NONE:
        return False  # the topic is that of the whole sentence
    return ending.form in _SAME_SUBJECT or frame.link not in (Link.JOINED, Link.NONE)
