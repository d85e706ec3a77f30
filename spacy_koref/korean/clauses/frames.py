"""A clause as its sentence spells it, and its link to the next."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from .lexicon import CIRCUMSTANCES, CONTENT_NOUNS, CONTENT_OR_THING, NAMING_VERBS
from .predicates import CAUSATIVE_ENDINGS, Predicate
from .roles import REPORTING, head_noun, is_object, is_subject, is_time, is_topic
from .words import Word

_EMBEDDED_QUESTION = re.compile("[ㄴ는ㄹ]지|[ㄴ는]가|느?냐|ㄹ까")
_DETERMINER = re.compile(r"(?:지나|(?:주|오래)\+?되|이러|그러|저러|이렇|그렇|저렇|어떻)\+ㄴ")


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


def is_modifier(predicate: Predicate) -> bool:
    """Whether it is only an adjective, an adverb or a name: 새로운, 빠르게, 민준이라는."""
    word, ending = predicate.main, predicate.ending
    if len(predicate.words) > 1 or predicate.is_negated:
        return False
    if word.number == 0 and word.verb_stem in ("그러", "그렇", "이러") and word.head:
        return ending.tag != "EF"  # a conjunction: 그러면서, 그럼에도
    has_subject = any(each.particle == "가" for each in word.dependents)
    if _DETERMINER.fullmatch(word.key) and not has_subject:
        return not any(map(is_object, word.dependents))
    if predicate.is_verb:
        return word.key == "오+는" and bool(word.head and is_time(word.head))
    if word.is_copula and word.noun[-1].form != "적":
        if ending.form in ("라도", "든지", "든", "나") or (ending.form == "자" and is_time(word)):
            return not has_subject  # a particle or a suffix: 내일이라도, 3일자
        names = word.head and word.head.verb_stem in NAMING_VERBS
        is_name = ending.form in ("라는", "란") or (names and ending.form in ("라", "라고"))
        return bool(is_name) and not any(map(is_subject, word.dependents))
    if ending.tag == "ETM" and ending.form in ("ㄴ", "는"):
        return not any(each.particles and not is_topic(each) for each in word.dependents)
    return ending.form == "게" and not has_subject


def _may_fill_gap(noun: Word, predicate: Predicate) -> bool:
    if is_time(noun) or head_noun(noun) in CIRCUMSTANCES:
        return predicate.is_copula
    is_thing = head_noun(noun) in CONTENT_OR_THING or sum(e.tag == "NNG" for e in noun.noun) > 1
    is_content = head_noun(noun) in CONTENT_NOUNS
    if is_content and is_thing and not any(map(is_object, predicate.main.dependents)):
        return predicate.may_take_object or not predicate.is_deed
    return not is_content


def find_link(frame: Frame) -> Link:
    last, head = frame.predicate.last, frame.head
    ending = last.ending
    if head is None:
        return Link.NONE
    is_closed = last.quotation > head.quotation and ending.tag != "ETM"
    if is_closed or REPORTING.fullmatch(ending.form) or any(p.tag == "JKQ" for p in last.particles):
        return Link.REPORTED
    if ending.tag == "ETM":
        if head_noun(head) in CIRCUMSTANCES and head.particle not in ("가", "를"):
            return Link.JOINED
        return Link.RELATIVE if _may_fill_gap(head, frame.predicate) else Link.CONTENT
    if ending.tag == "ETN":
        is_adverbial = last.particle in ("", "에", "로써", "에도", "와")
        return Link.JOINED if is_adverbial and not last.label.endswith("OBJ") else Link.CONTENT
    if _EMBEDDED_QUESTION.fullmatch(ending.form) or ending.form in CAUSATIVE_ENDINGS:
        return Link.CONTENT
    return Link.JOINED
