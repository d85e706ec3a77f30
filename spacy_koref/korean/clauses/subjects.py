"""The subjects that clauses share, or take from the noun that they modify."""

from collections.abc import Mapping

from ...annotation.references import Reference
from .frames import Frame, Link, Sentence, head_noun, is_actor, is_topic
from .lexicon import REQUESTS
from .moods import Mood
from .words import Word

Subject = Word | Reference  # a word of the sentence, or the resolver's dropped subject

# After these endings the subject mostly stays the same.
_SAME_SUBJECT = frozenset(
    "고 고서 고는 며 면서 어 어서 다가 다 어다 려고 려 고자 러 거나 느라 자마자 기 ㅁ".split()
)
# After these it mostly changes.
_NEW_SUBJECT = frozenset("자 니 니까 면 다면 ㄴ다면 는다면 므로 길래 기에".split())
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
    if lacks_object and not is_actor(noun):
        return None, noun
    return noun, None


class SubjectFinder:
    """Fills `subjects` for the clauses of one sentence. A doubtful one is left out."""

    def __init__(
        self, sentence: Sentence, moods: Mapping[Frame, Mood], dropped: Mapping[Frame, Reference]
    ) -> None:
        self._moods, self._dropped = moods, dropped
        self.subjects: dict[Frame, Subject] = {}
        self._previous: dict[Frame, Frame] = {}
        frames = sentence.frames
        for frame in frames:
            if subject := frame.subject or _equated(frame, modified_noun(frame)[0]):
                self.subjects[frame] = subject
        self._given = dict(self.subjects)
        last_joined: dict[Frame | None, Frame] = {}
        for frame in frames:
            is_joined = frame.link == Link.JOINED
            sibling = last_joined.get(frame.parent) if is_joined else None
            if previous := last_joined.get(frame) or sibling:
                self._previous[frame] = previous
            if is_joined or (frame.link == Link.REPORTED and self._hands_up_topic(frame)):
                last_joined[frame.parent] = frame
            if frame not in self.subjects and (found := self._from_before(frame)):
                self.subjects[frame] = found
        for frame in reversed(frames):
            if frame not in self.subjects and (found := self._from_after(frame)):
                self.subjects[frame] = found

    def _hands_up_topic(self, frame: Frame) -> bool:
        """In 그는 간다고 말했다 he speaks too, whichever verb the parser gave him to."""
        subject = self.subjects.get(frame) or self._from_before(frame)
        if not (frame.parent and isinstance(subject, Word)):
            return False
        is_outside = subject.quotation == frame.parent.predicate.main.quotation
        return is_outside and is_topic(subject) and is_actor(subject)

    def _from_before(self, frame: Frame) -> Subject | None:
        if frame in self._dropped:
            return self._dropped[frame]
        if self._is_for_someone_else(frame):
            return _recipient(frame)
        outer, previous = self._from_above(frame), self._previous.get(frame)
        if previous is None:
            return outer
        topic = self._topic_before(frame)
        if isinstance(outer, Word) and outer.number < frame.number:
            topic = max(outer, topic or outer, key=lambda word: word.number)
        fallback = topic or outer or self._dropped_before(frame)
        near = self.subjects.get(previous)
        if isinstance(near, Word) and not is_topic(near):
            return near if _carries_over(near, previous, frame, fallback) else fallback
        if (
            isinstance(near, Word)
            and outer
            and not is_actor(near)
            and _needs_actor(previous, frame)
        ):
            return outer
        return near or fallback

    def _earlier(self, frame: Frame) -> list[Frame]:
        """The clauses that lead up to this one, nearest first."""
        found = [frame]
        while found[-1] in self._previous:
            found.append(self._previous[found[-1]])
        return found[1:]

    def _topic_before(self, frame: Frame) -> Word | None:
        for each in self._earlier(frame):
            for word in (each.subject, *each.others):
                if word and is_topic(word) and (word is each.subject or is_actor(word)):
                    return word
        return None

    def _dropped_before(self, frame: Frame) -> Reference | None:
        return next(filter(None, map(self._dropped.get, self._earlier(frame))), None)

    def _from_above(self, frame: Frame) -> Subject | None:
        """The subject of a clause around this one, if it is known by the time this one is read."""
        child = frame
        while child.parent and _is_controlled(child):
            if child is not frame and self._is_for_someone_else(child):
                return _recipient(child)
            parent = child.parent
            given = self._given.get(parent)
            if isinstance(given, Word) and (given.number < frame.number or not parent.subject):
                # A relative clause is no part of the noun's own deeds: 어제 산 책이 좋다.
                return given if _may_control(given, child) else None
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
        is_caused = frame.predicate.ending.form in ("도록", "게", "게끔")
        return is_caused or frame.parent.predicate.stem in REQUESTS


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
    told = (word for word in (*frame.others, *frame.parent.others) if word.particle in _RECIPIENTS)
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
    if frame.link == Link.JOINED or is_actor(subject):
        return True
    parent = frame.parent
    return frame.link == Link.CONTENT or bool(parent and parent.predicate.is_deed and parent.object)


def _needs_actor(previous: Frame, frame: Frame) -> bool:
    """Whether a deed follows what merely happened or was so."""
    return frame.predicate.may_take_object and not previous.predicate.may_take_object


def _carries_over(subject: Word, previous: Frame, frame: Frame, other: Subject | None) -> bool:
    """Whether a subject that is no topic goes on to the next clause."""
    ending = previous.predicate.ending
    if ending.form in _NEW_SUBJECT or (not is_actor(subject) and _needs_actor(previous, frame)):
        return False
    if other is None:
        return is_actor(subject) or ending.form in _SAME_SUBJECT or ending.tag == "ETM"
    if isinstance(other, Word) and frame.subject is None and frame.link == Link.NONE:
        return False  # the topic is that of the whole sentence
    return ending.form in _SAME_SUBJECT or frame.link not in (Link.JOINED, Link.NONE)
