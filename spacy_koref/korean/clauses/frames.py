"""Each predicate with the arguments that the parse gives it, and its link to the next clause."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from .lexicon import ACTOR_ENDINGS, ACTORS, CIRCUMSTANCES, CONTENT_NOUNS, TIME_NOUNS
from .predicates import Predicate, find_predicates, is_postposition
from .words import Word

_TOPIC_PARTICLES = ("는", "도", "께서는", "께서도")
_REPORTING = re.compile("(?:[ㄴ는]?다|라|[느]?냐|자)(?:고|며|면서|는|던)|[ㄴ는]?단|란|ㅂ사")
_EMBEDDED_QUESTION = re.compile("[ㄴ는ㄹ]지|[ㄴ는]가|느?냐|ㄹ까")


class Link(Enum):
    NONE = auto()  # it ends a sentence
    JOINED = auto()  # 먹고, 먹어서, 먹은 뒤
    RELATIVE = auto()  # 먹은 사람
    CONTENT = auto()  # 먹은 사실, 먹기를, 먹는지
    REPORTED = auto()  # 먹었다고, 먹었다는


@dataclass(eq=False)
class Frame:
    """A clause as its sentence spells it. `complement` is what 이다 or 되다 says the subject is."""

    predicate: Predicate
    link: Link = Link.NONE
    parent: "Frame | None" = field(default=None, repr=False)
    subject: Word | None = None
    object: Word | None = None
    complement: Word | None = None
    others: list[Word] = field(default_factory=list)

    @property
    def number(self) -> int:
        return self.predicate.main.number

    @property
    def head(self) -> Word | None:
        return self.predicate.last.head


class Sentence:
    """Its clauses in order. Arcs that the particles rule out are mended, in `words` only."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.postpositions = {word for word in words if is_postposition(words, word.number)}
        self.frames = [Frame(each) for each in find_predicates(words) if not _is_modifier(each)]
        self.frame_of = {word: each for each in self.frames for word in each.predicate.words}
        for frame in self.frames:
            frame.link = _link(frame)
            frame.parent = self._frame_above(frame.predicate.last)
        for word in words:
            self._mend_subject(word)
        for frame in reversed(self.frames):
            self._pass_down_second_subject(frame)
        for frame in self.frames:
            self._fill(frame)

    def _frame_above(self, word: Word) -> Frame | None:
        head = word.head
        while head and head not in self.frame_of:
            head = head.head
        return head and self.frame_of[head]

    def _dependents(self, frame: Frame) -> list[Word]:
        predicate = frame.predicate
        found = (each for word in predicate.words for each in word.dependents)
        outside = (w for w in found if w not in predicate.words and w is not predicate.before)
        return sorted(outside, key=lambda word: word.number)

    def _mend_subject(self, word: Word) -> None:
        """A subject belongs to a clause, and a topic to none that modifies a noun."""
        if not (word.particles and _is_subject(word)):
            return
        frame = self._frame_above(word)
        while frame and frame.parent and is_topic(word) and _shuts_out_topics(frame):
            if frame.parent.predicate.main.quotation != word.quotation:
                break
            frame = frame.parent
        while frame and frame.parent and frame.predicate.main.quotation > word.quotation:
            frame = frame.parent  # it stands before the quotation mark
        if frame and word.head not in frame.predicate.words:
            word.attach(frame.predicate.main)

    def _pass_down_second_subject(self, frame: Frame) -> None:
        """In 경찰은 그가 훔쳤다고 밝혔다, the parser may give both subjects to the last verb."""
        dependents = self._dependents(frame)
        subjects = [word for word in dependents if word.particles and _is_subject(word)]
        for word in subjects[1:]:
            below = (self.frame_of.get(each) for each in dependents if each.number > word.number)
            lower = next((each for each in below if each and each.link != Link.RELATIVE), None)
            if lower and not any(map(_is_subject, self._dependents(lower))):
                word.attach(lower.predicate.main)

    def _fill(self, frame: Frame) -> None:
        predicate, subjects = frame.predicate, []
        for word in self._dependents(frame):
            if word in self.postpositions:
                if not is_adnominal(word):
                    frame.others.append(self.words[word.number - 1])
            elif _is_subject(word):
                subjects.append(word)
            elif _is_object(word) and not predicate.main.is_copula:
                frame.others += [frame.object] if frame.object else []
                frame.object = word
            elif word not in self.frame_of and _is_adjunct(word):
                frame.others.append(word)
        if predicate.main.is_copula and predicate.main.verb:
            frame.complement = predicate.main
        elif subjects and (predicate.stem == "되" or predicate.tag == "VCN"):
            last = subjects[-1]
            if not is_topic(last) or (len(subjects) > 1 and predicate.tag == "VCN"):
                frame.complement = subjects.pop()
        if marked := [word for word in subjects if word.particles] or subjects:
            # Of 코끼리는 코가 길다 the subject is the nose, but of 그는 빵도 먹었다 it is he.
            frame.subject = marked[-1]
            if len(marked) > 1 and predicate.may_take_object and marked[-1].particle != "가":
                frame.subject = marked[0]
            subjects.remove(frame.subject)
            if subjects and predicate.may_take_object and not frame.object:
                frame.object = None if subjects[-1].particle == "가" else subjects.pop()
        frame.others = sorted([*frame.others, *subjects], key=lambda word: word.number)


def is_topic(word: Word) -> bool:
    return word.particle in _TOPIC_PARTICLES


def is_adnominal(word: Word) -> bool:
    return word.ending.tag == "ETM" and word.verb is not None


def head_noun(word: Word) -> str:
    """Its last noun, without 들."""
    return next((each.form for each in reversed(word.noun) if each.form != "들"), "")


def is_actor(word: Word) -> bool:
    """Whether a noun is likely to be a person or a body of people."""
    if word.entity in ("PS", "OG") or word.noun[-1].form in ("들", "씨", "님"):
        return True
    if word.noun[-1].tag == "NP":
        return not head_noun(word).endswith(("것", "거", "곳", "기")) and head_noun(word) != "이"
    text = "".join(each.form for each in word.noun)
    is_named = word.noun[-1].tag == "NNP" and word.entity != "LC"
    return is_named or head_noun(word) in ACTORS or (len(text) > 2 and text.endswith(ACTOR_ENDINGS))


def is_time(word: Word) -> bool:
    return word.entity in ("DT", "TI") or head_noun(word) in TIME_NOUNS


def _is_subject(word: Word) -> bool:
    if word.particles and word.particles[-1].tag in ("JKS", "JKC"):
        return True
    if any(each.tag in ("JKO", "JKG", "JC", "JKQ") for each in word.particles) or is_time(word):
        return False
    if word.verb is not None and word.ending.tag == "EC" and word.stem[0].tag != "NP":
        return False
    if any(each.tag == "JKB" for each in word.particles):
        return word.particle in ("에서", "에서는") and word.label == "NP_SBJ" and is_actor(word)
    if word.particle == "는" and word.verb is None and not word.label.endswith(("OBJ", "AJT")):
        return word.stem[-1].tag not in ("MAG", "MAJ")
    return word.label.endswith(("SBJ", "nsubj"))


def _is_object(word: Word) -> bool:
    if any(each.tag in ("JKO", "JKB") for each in word.particles):
        return word.particle.endswith("를")
    return word.label in ("NP_OBJ", "obj")


def _is_adjunct(word: Word) -> bool:
    if word.verb is not None:
        return (
            word.is_copula
            and bool(_REPORTING.fullmatch(word.ending.form))
            and word.ending.tag == "EC"
        )
    if word.stem[-1].tag in ("MAG", "MAJ", "IC") or word.particle == "의":
        return False
    is_circumstance = head_noun(word) in CIRCUMSTANCES and any(map(is_adnominal, word.dependents))
    return word.label.endswith(("AJT", "CMP", "obl", "iobj")) and not is_circumstance


def _is_modifier(predicate: Predicate) -> bool:
    """Whether it is only an adjective, an adverb or a name: 새로운 공장, 빠르게, 민준이라는 사람."""
    word, ending = predicate.main, predicate.ending
    if len(predicate.words) > 1 or predicate.is_negated:
        return False
    if predicate.is_verb:
        return word.key in ("지나+ㄴ", "오+는") and bool(word.head and is_time(word.head))
    has_subject = any(map(_is_subject, word.dependents))
    if word.is_copula and word.noun[-1].form != "적":
        is_naming = ending.form in ("라는", "란") or (
            ending.form in ("라", "라고") and bool(word.head and word.head.verb_stem in _NAMING)
        )
        return is_naming and not has_subject
    has_argument = has_subject or any(each.particles for each in word.dependents)
    return (
        ending.tag == "ETM" and ending.form in ("ㄴ", "는") or ending.form == "게"
    ) and not has_argument


_NAMING = ("하", "부르", "불리", "칭하", "일컫", "명명하", "이름하")


def _link(frame: Frame) -> Link:
    last, head = frame.predicate.last, frame.head
    ending = last.ending
    if head is None:
        return Link.NONE
    is_closed = last.quotation > head.quotation and ending.tag != "ETM"
    if (
        _REPORTING.fullmatch(ending.form)
        or is_closed
        or any(p.tag == "JKQ" for p in last.particles)
    ):
        return Link.REPORTED
    if ending.tag == "ETM":
        if head_noun(head) in CIRCUMSTANCES and head.particle not in ("가", "를"):
            return Link.JOINED
        is_content = head_noun(head) in CONTENT_NOUNS or is_time(head)
        return Link.CONTENT if is_content else Link.RELATIVE
    if ending.tag == "ETN":
        is_adverbial = last.particle in ("", "에", "로써", "에도") and not last.label.endswith(
            "OBJ"
        )
        return Link.JOINED if is_adverbial else Link.CONTENT
    if _EMBEDDED_QUESTION.fullmatch(ending.form) or ending.form in ("도록", "게", "게끔"):
        return Link.CONTENT
    return Link.JOINED


def _shuts_out_topics(frame: Frame) -> bool:
    ending = frame.predicate.ending
    return ending.tag in ("ETM", "ETN") and frame.link != Link.REPORTED
