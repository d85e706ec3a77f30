"""Whether a clause is stated, or only quoted, asked, ordered or supposed."""

import re
from typing import Literal

from .frames import Frame, Link
from .lexicon import BELIEFS, REQUESTS
from .predicates import GUESSES, HEARSAY
from .roles import head_noun
from .sentence import Sentence
from .words import UNQUOTED

Mood = Literal["stated", "quoted", "asked", "ordered", "supposed"]

_QUESTION = re.compile("(?:[ㅂ습]니까|ㄹ까|[ㄴ는던]가|느?냐|[ㄴ는ㄹ]지)(?:요|고|며|는)?|나요")
_ORDER = re.compile("[ㅂ읍]시[오다]|어라|거라|너라|라|자|세요|소서|렴|시오")
_HEARSAY_ENDING = re.compile("[ㄴ는]?(?:대요?|다더라|다던데요?|다네요?|다는데요?)")
_CONDITION = re.compile("(?:[ㄴ는]?다|라|려)?면|더라도|ㄹ지라도|거든|어야|든지?")
_AIM = re.compile("려고?|려는|려던|려다가?|고자|러|도록|게끔")
_UNREAL_AUXILIARY = re.compile(
    rf"""[+ ](?:
        (?:것|거|듯)\S*[+\ ]같|듯[+\ ]?(?:하|싶)|모양\+이|전망\+이|뻔[+\ ]?하|척[+\ ]?하
        |ㄹ지\S*\ 모르
        |것\+로\ (?:{GUESSES})|(?:나|ㄴ가|는가)\ 보|고\S*[+\ ]싶
        |(?:려고?|고자|ㄹ까)\S*[+\ ]하|려는\ (?:것|거)|면\ 되
    )\+""",
    re.VERBOSE,
)
_HEARSAY_AUXILIARY = re.compile(rf" 것\+로 (?:{HEARSAY})\+|다는 (?:것|거)\+")
# A clause with one of these, and no tense of its own, has the mood of the next: 앉아서 드세요.
_CARRIED_ON = ("고", "어", "어서", "거나", "며", "면서")


def find_moods(sentence: Sentence) -> dict[Frame, Mood]:
    """A clause's own mood comes first, so a question within a quotation is asked."""
    moods: dict[Frame, Mood] = {}
    reported: set[Frame] = set()
    for frame in reversed(sentence.frames):
        predicate, parent = frame.predicate, frame.parent
        if frame.link == Link.REPORTED or parent in reported or predicate.main.quotation > UNQUOTED:
            reported.add(frame)
        mood = _own_mood(frame)
        if not mood and parent and _is_carried_on(frame, parent):
            mood = moods[parent]
        moods[frame] = mood or ("quoted" if frame in reported else "stated")
    return moods


def _is_carried_on(frame: Frame, parent: Frame) -> bool:
    predicate = frame.predicate
    if "+었" in predicate.key or "," in predicate.last.marks or (frame.subject and parent.subject):
        return False
    return frame.link == Link.JOINED and predicate.ending.form in _CARRIED_ON


def _own_mood(frame: Frame) -> Mood | None:
    predicate, head = frame.predicate, frame.head
    ending, is_last = predicate.ending, frame.link in (Link.NONE, Link.REPORTED)
    if "?" in predicate.last.marks or _QUESTION.fullmatch(ending.form):
        return "asked"
    if _is_order(frame):
        return "ordered"
    if _UNREAL_AUXILIARY.search(predicate.key) or _AIM.fullmatch(ending.form):
        return "supposed"
    if not is_last and _CONDITION.fullmatch(ending.form):
        return "supposed"
    if head and ending.form == "기" and head.verb_stem == "위하":
        return "supposed"
    if head and ending.tag == "ETM" and head_noun(head) in ("가능성", "우려", "목적"):
        return "supposed"
    if head and frame.link == Link.JOINED and head_noun(head) == "경우":
        return "supposed"
    if frame.parent and frame.link in (Link.REPORTED, Link.CONTENT):
        verb = frame.parent.predicate.stem
        if verb in BELIEFS or (verb in REQUESTS and frame.link == Link.CONTENT):
            return "supposed"
    is_hearsay = is_last and _HEARSAY_ENDING.fullmatch(ending.form)
    return "quoted" if is_hearsay or _HEARSAY_AUXILIARY.search(predicate.key) else None


def _is_order(frame: Frame) -> bool:
    predicate, form = frame.predicate, frame.predicate.ending.form
    if not predicate.is_verb or any(word.is_copula for word in predicate.words):
        return False
    if predicate.is_reported_order:
        return True
    if predicate.ending.tag != "EF" and frame.link not in (Link.NONE, Link.REPORTED):
        return False
    if form == "세요" and frame.subject and frame.subject.particle.startswith("께서"):
        return False  # 어머니께서 주무세요
    is_plea = form in ("어", "어요") and predicate.last.key.startswith(("주+어", "말+어"))
    if is_plea and len(predicate.words) > 1:
        return frame.subject is None  # 도와 줘, but not 형은 잘 도와 줘
    return bool(_ORDER.fullmatch(form))
