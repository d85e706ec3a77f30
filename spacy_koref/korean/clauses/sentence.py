"""A sentence's clauses, after the arcs that its particles rule out are mended."""

from .arguments import fill
from .frames import Frame, Link, find_link, is_modifier
from .lexicon import CIRCUMSTANCES, CONTENT_NOUNS, QUANTIFIERS
from .predicates import find_predicates, is_postposition
from .roles import head_noun, is_actor, is_adnominal, is_object, is_subject, is_topic
from .words import UNQUOTED, Word

_LONGEST_COMPOUND = 4  # words


class Sentence:
    """Its clauses in order. Arcs are mended in `words` only, and the Doc is left as it is."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.postpositions = {  # each with the word that it governs
            word: words[word.number - 1] for word in words if is_postposition(words, word.number)
        }
        for word in self.postpositions:
            self._mend_postposition(word)
        _close_quotations(words)
        self.frames = [Frame(each) for each in find_predicates(words) if not is_modifier(each)]
        self.frame_of = {word: each for each in self.frames for word in each.predicate.words}
        for frame in reversed(self.frames):
            self._mend_clause(frame)
        for word in words:
            self._mend_argument(word)
        self._give_relatives_their_subjects()
        for frame in self.frames:
            self._pass_up_doer(frame)
        for frame in reversed(self.frames):
            self._pass_down_second_subject(frame)
        for frame in self.frames:
            fill(frame, self._dependents(frame), self.postpositions, self.frame_of)

    def _frame_above(self, word: Word) -> Frame | None:
        head = word.head
        while head and head not in self.frame_of:
            head = head.head
        return self.frame_of[head] if head else None

    def _dependents(self, frame: Frame) -> list[Word]:
        predicate = frame.predicate
        own = [*predicate.words, *filter(None, [predicate.before])]
        outside = (each for word in own for each in word.dependents if each not in own)
        return sorted(outside, key=lambda word: word.number)

    def _mend_postposition(self, word: Word) -> None:
        """It governs the word before it. Any other belongs to the clause."""
        for each in [*word.dependents] if word.head and not is_adnominal(word) else ():
            each.attach(word.head)
        self.postpositions[word].attach(word)

    def _doer_after(self, relative: Word) -> Word | None:
        """In 임금을 체불한 선주 명단, the clause modifies 선주 and not the list."""
        found = None
        for word in self.words[relative.number + 1 : relative.number + 1 + _LONGEST_COMPOUND]:
            if word.verb is not None:
                break
            found = word if is_actor(word) else found
            if word.particles or word.marks:
                break
        return found

    def _mend_clause(self, frame: Frame) -> None:
        last = frame.predicate.last
        if is_adnominal(last) and last.head and not last.marks:
            following = self.words[last.number + 1]
            if following.particles and head_noun(following) in CONTENT_NOUNS | CIRCUMSTANCES:
                last.attach(following)
        while is_adnominal(last) and last.head and _is_part_of_noun(last.head):
            last.attach(last.head.head)
        has_object = frame.predicate.is_deed and any(map(is_object, self._dependents(frame)))
        if has_object and is_adnominal(last) and last.head and not is_actor(last.head):
            last.attach(self._doer_after(last) or last.head)
        frame.link, frame.parent = find_link(frame), self._frame_above(last)
        if frame.link != Link.JOINED:
            return
        if outer := self._outside(frame.parent, last, modifiers=frame.predicate.is_complete):
            last.attach(outer.predicate.main)
            frame.parent = outer

    def _outside(self, frame: Frame | None, word: Word, *, modifiers: bool) -> Frame | None:
        """The clause that a word belongs to instead, if it stands before the quotation that
        `frame` is in, or with `modifiers`, if `frame` is in a clause that modifies a noun.
        """
        found = None
        while frame and frame.parent:
            is_quoted = frame.predicate.main.quotation > word.quotation
            is_modifier = frame.predicate.ending.tag in ("ETM", "ETN")
            may_leave = frame.parent.predicate.main.quotation >= word.quotation
            if is_quoted or (modifiers and is_modifier and may_leave):
                found = frame.parent
            elif frame.link != Link.JOINED or "," in frame.predicate.last.marks:
                break
            frame = frame.parent
        return found

    def _mend_argument(self, word: Word) -> None:
        """An argument belongs to a clause, and a topic to none that modifies a noun."""
        following = self.words[word.number + 1 : word.number + 2]
        if following and following[0].key in ("또한", "역시") and _is_bare_noun(word):
            word.label = "NP_SBJ"
            word.attach(following[0].head)
        is_place = word.particle in ("에", "에서", "에게") and word.verb is None
        if not (word.particles and (is_subject(word) or is_place)):
            return
        if is_place and word.head and (word.head.verb is not None or word.head.particle == "로"):
            return
        frame = self._frame_above(word)
        is_reported = frame and frame.link == Link.REPORTED and not is_actor(word)
        frame = self._outside(frame, word, modifiers=is_topic(word) and not is_reported) or frame
        if frame and is_topic(word) and frame.predicate.is_reported_order and frame.parent:
            is_indirect = frame.parent.predicate.main.quotation == word.quotation
            frame = frame.parent if is_indirect and is_actor(word) else frame
        if frame and word.head not in frame.predicate.words:
            word.attach(frame.predicate.main)

    def _give_relatives_their_subjects(self) -> None:
        """In 경찰은 그가 숨긴 돈을 찾았다, 그 did the hiding."""
        has_topic, waiting = False, None
        for word in self.words:
            if frame := self.frame_of.get(word):
                is_open = frame.link == Link.RELATIVE and frame.predicate.may_take_object
                if waiting and is_open and not any(map(_is_core, self._dependents(frame))):
                    waiting.attach(frame.predicate.main)
                waiting = None
            elif is_subject(word):
                waiting = word if has_topic and word.particle == "가" else None
                has_topic |= is_topic(word)

    def _pass_up_doer(self, frame: Frame) -> None:
        """In 그가 도쿄에서 개최된 학회에서 발표했다, it is not he who is held."""
        parent = frame.parent
        if frame.link != Link.RELATIVE or frame.predicate.is_deed or parent is None:
            return
        dependents = self._dependents(frame)
        is_free = parent.predicate.is_deed and not any(map(is_subject, self._dependents(parent)))
        if (
            is_free
            and dependents[1:]
            and dependents[0].particle == "가"
            and is_actor(dependents[0])
        ):
            dependents[0].attach(parent.predicate.main)

    def _pass_down_second_subject(self, frame: Frame) -> None:
        """In 경찰은 그가 훔쳤다고 밝혔다, the parser may give both subjects to the last verb."""
        dependents = self._dependents(frame)
        subjects = [word for word in dependents if word.particles and is_subject(word)]
        for word in subjects[1:]:
            below = (self.frame_of.get(each) for each in dependents if each.number > word.number)
            lower = next((each for each in below if each and each.link != Link.RELATIVE), None)
            if lower and not any(map(is_subject, self._dependents(lower))):
                word.attach(lower.predicate.main)


def _is_bare_noun(word: Word) -> bool:
    return word.stem[-1].tag.startswith(("NN", "NP", "XSN")) and not (word.particles or word.marks)


def _is_core(word: Word) -> bool:
    return is_subject(word) or is_object(word)


def _is_part_of_noun(word: Word) -> bool:
    """Whether a clause before it modifies a later noun: 북한에서 온 대부분의 주민."""
    if word.verb is not None or word.head is None or head_noun(word) in CIRCUMSTANCES:
        return False
    if word.head.verb is not None and not word.head.is_copula:
        return False
    if word.particle == "의":
        return word.entity in ("QT", "DT") or head_noun(word) in QUANTIFIERS
    return word.label in ("NP", "DP") and not word.particles and word.stem[-1].tag != "NNB"


def _close_quotations(words: list[Word]) -> None:
    """Only the last word of a quotation depends on a word outside it."""
    last = {word.quotation: word for word in words if word.quotation != UNQUOTED}
    for word in words:
        closing = last.get(word.quotation)
        if closing and word.head and word.number < closing.number < word.head.number:
            word.attach(closing)
