"""A verb with its auxiliaries, and what they say of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from spacy.tokens import Span

from .lexicon import (
    CIRCUMSTANCES,
    INTRANSITIVES,
    PASSIVE_SUFFIXES,
    PASSIVES,
    POSTPOSITION_NOUNS,
    POSTPOSITIONS,
    UNDERGONE,
)
from .words import VERB_TAGS, Morpheme, Word

# Patterns read an ending and the words after it, as `Word.key` spells them.
_PARTICLE = r"(?:\+(?:는|도|만|가|를|밖에|조차|야))*"
_ADNOMINAL = "(?:ㄴ|는|ㄹ|던)"
HEARSAY = "알려지|알리|전해지|전하"
GUESSES = r"보이|(?:예상|추정|전망|기대|추측|예측|관측)\+되"
_FINDINGS = r"나타나|드러나|밝혀지|밝히\+어|(?:조사|확인|집계|파악|분석)\+되"
_AUXILIARY = re.compile(
    rf"""(?:
        지{_PARTICLE}\ (?:않|못하|못[+\ ]하|말|아니하|아니[+\ ]하)
        |(?:어야|어야만|려고|려|고자|기로|곤|기\+(?:로|도|는|만)|ㄹ까){_PARTICLE}\ 하
        |(?:게|어야|면|어도|어서|어선){_PARTICLE}\ (?:안[+\ ])?되
        |(?:고|어){_PARTICLE}\ (?:있|계시|싶)
        |{_ADNOMINAL}\ (?:수|적|바|리){_PARTICLE}[+\ ](?:있|없)
        |{_ADNOMINAL}\ (?:것|거|터|뿐|중|셈|편|모양|법|따름|상황|상태|실정|추세)\+이
        |ㄹ\ (?:예정|계획|방침|전망|생각|구상)\+이
        |{_ADNOMINAL}\ (?:듯|뻔|만|척)[+\ ](?:하|싶)|{_ADNOMINAL}\ (?:듯하|뻔하|만하|척하|듯싶)
        |{_ADNOMINAL}\ (?:것|거|듯){_PARTICLE}[+\ ]같
        |{_ADNOMINAL}\ 것\+로\ (?:{HEARSAY}|{GUESSES}|{_FINDINGS})
        |(?:려는|[ㄴ는]?다는)\ (?:것|거)\+이
        |기\ 때문\+이
        |ㄹ지{_PARTICLE}\ 모르
    )\+\S+""",
    re.VERBOSE,
)
_NEGATION = re.compile(
    rf"""(?<=[+ ])(?:
        지{_PARTICLE}[+\ ](?:않|못|말|아니)
        |(?:수|적|바|리)(?:\+(?:는|도|가|조차))?[+\ ]없
        |안[+\ ]되
    )""",
    re.VERBOSE,
)
_REPORTED_ORDER = re.compile("(?:라|자)(?:고|며|면서|는)|ㅂ사")
_IN_PROGRESS = "중+이+"  # 복역 중이다 is a form of 복역하다
CAUSATIVE_ENDINGS = ("게", "도록", "게끔")
_POSTPOSITION_ENDINGS = ("어", "어서", "ㄴ", "면", "고", "ㄹ", "어서라도")
_LONGEST_AUXILIARY = 3  # words


@dataclass(eq=False)
class Predicate:
    """`words` start at the main verb. `before` is a word that belongs to it: 안, or a noun."""

    words: list[Word]
    before: Word | None = None

    @property
    def main(self) -> Word:
        return self.words[0]

    @property
    def last(self) -> Word:
        return self.words[-1]

    @property
    def ending(self) -> Morpheme:
        return self.last.ending

    @cached_property
    def key(self) -> str:
        return " ".join(word.key for word in self.words)

    @cached_property
    def extent(self) -> tuple[int, int]:
        """In tokens, without the particle that quotes it or makes it an argument."""
        return (self.before or self.main).morphemes[0].token, self.ending.token + 1

    @cached_property
    def stem(self) -> str:
        if self.before and self.main.key.startswith(_IN_PROGRESS):
            return self.before.key.replace("+", "") + "하"
        if self.main.key == "사+는" and {"에"} == {each.particle for each in self.main.dependents}:
            return "살"  # 서울에 사는, which Kiwi reads as buying
        is_split = self.before and not _is_negation(self.before.morphemes[0])
        noun = self.before.key.replace("+", "") if self.before and is_split else ""
        return noun + self.main.verb_stem

    @property
    def lemma(self) -> str:
        return f"{self.stem}다"

    @cached_property
    def tag(self) -> str:
        if self.before and self.main.key.startswith(_IN_PROGRESS):
            return "XSV"
        return self.main.stem[self.main.verb or 0].tag

    @property
    def is_copula(self) -> bool:
        return self.tag in ("VCP", "VCN")

    @property
    def is_verb(self) -> bool:
        return self.tag in ("VV", "VX", "XSV")

    @cached_property
    def is_negated(self) -> bool:
        """Two negations cancel: 가지 않을 수 없다."""
        ahead = [*(self.before.morphemes if self.before else ()), *self.main.stem[: self.main.verb]]
        count = any(map(_is_negation, ahead)) + (self.tag == "VCN")
        return (count + len(_NEGATION.findall(self.key))) % 2 == 1

    @cached_property
    def is_passive(self) -> bool:
        if not self.is_verb:
            return False
        suffix = self.main.stem[self.main.verb or 0].form
        if self.stem in PASSIVES:
            return True
        if suffix in PASSIVE_SUFFIXES:
            return self.stem not in (suffix, "오래되", "잘되", "안되", "못되")
        # The 지 of 말한 것으로 전해졌다 is another verb's.
        own = takewhile(lambda word: word.morphemes[0].tag != "NNB", self.words)
        morphemes = [each for word in own for each in word.stem]
        return self.stem not in INTRANSITIVES and ("지", "VX") in (each[:2] for each in morphemes)

    @property
    def is_reported_order(self) -> bool:
        has_copula = any(word.is_copula for word in self.words)
        ending = self.ending.form + self.last.particle
        return self.is_verb and not has_copula and bool(_REPORTED_ORDER.match(ending))

    @property
    def is_complete(self) -> bool:
        """Whether it has a tense of its own, and is joined to the next clause as an equal."""
        return "+었+" in self.key and self.ending.form in ("고", "며", "나", "지만", "는데", "는바")

    @property
    def is_deed(self) -> bool:
        """Whether its subject does it, rather than is it or undergoes it."""
        return self.is_verb and not self.is_passive and self.stem not in ("있", "없", "되")

    @property
    def may_take_object(self) -> bool:
        return self.is_deed and self.stem not in INTRANSITIVES and not self.stem.endswith("어지")


def find_predicates(words: list[Word]) -> Iterator[Predicate]:
    number = free = 0
    while number < len(words):
        word, end = words[number], number + 1
        if word.verb is not None and not is_postposition(words, number):
            while count := _auxiliary_words(words[end - 1], words[end : end + _LONGEST_AUXILIARY]):
                end += count
            before = words[number - 1] if number > free else None
            yield Predicate(words[number:end], before if before and _joins(before, word) else None)
            free = end
        number = end


def amr_role(predicate: Span, lemma: str, *, is_passive: bool) -> str:
    """The role of a predicate's subject."""
    if lemma == "이다":
        return ":domain"
    tags = (tag for token in predicate for tag in token.tag_.split("+") if tag in VERB_TAGS)
    is_state = next(tags, "") in ("VA", "XSA")
    return ":ARG1" if is_state or is_passive or lemma[:-1] in UNDERGONE else ":ARG0"


def is_postposition(words: list[Word], number: int) -> bool:
    """대해 of 그 일에 대해, 상대로 of 회사를 상대로, and 아니라 of 돈뿐만 아니라."""
    word = words[number]
    if not number:
        return False
    before = words[number - 1]
    if word.verb is None:
        following = words[number + 1 : number + 2]
        is_governed = any(each.verb_stem in ("하", "삼", "두", "정하") for each in following)
        is_frame = (before.particle, word.particle) == ("를", "로") and not is_governed
        return is_frame and len(word.stem) == 1 and word.stem[0].form in POSTPOSITION_NOUNS
    if before.key == "예+를":
        return word.key in ("들+어", "들+면", "들+어서", "들+자면")
    if (before.particle, word.key) == ("를", "따르+어"):
        return True
    if word.key.startswith("아니+라"):
        return "뿐" in before.key.split("+")
    if word.ending.form not in _POSTPOSITION_ENDINGS or len(word.stem) > word.verb + 2:
        return False
    if word.ending.form == "고" and word.verb_stem not in ("불구하", "막론하"):
        return False
    return word.verb_stem in POSTPOSITIONS.get(before.particle, ())


def _auxiliary_words(word: Word, following: list[Word]) -> int:
    """How many of the following words carry the predicate on."""
    if not following or word.marks.strip() or word.ending not in word.morphemes:
        return 0
    tail = word.morphemes[word.morphemes.index(word.ending) :]
    text = " ".join(["+".join(each.form for each in tail), *(each.key for each in following)])
    if (match := _AUXILIARY.match(text)) and following[match[0].count(" ") - 1].verb is not None:
        return match[0].count(" ")
    is_auxiliary = following[0].morphemes[0].tag == "VX" and word.ending.tag == "EC"
    # Whoever makes someone go does not go.
    return int(is_auxiliary and word.ending.form not in CAUSATIVE_ENDINGS)


def _joins(before: Word, verb: Word) -> bool:
    if before.particles or before.marks:
        return False
    if len(before.morphemes) == 1 and _is_negation(before.morphemes[0]):
        return True
    if before.stem[-1].form in CIRCUMSTANCES:
        return False
    if verb.key.startswith(_IN_PROGRESS):
        return before.stem[-1].tag == "NNG"
    first = verb.morphemes[0]
    is_light = first.tag in ("XSV", "XSA") or first.form in ("하", "되", "당하", "시키")
    return verb.verb == 0 and is_light and before.stem[-1].tag in ("NNG", "XR")


def _is_negation(morpheme: Morpheme) -> bool:
    return morpheme.tag == "MAG" and morpheme.form in ("안", "못", "아니")
