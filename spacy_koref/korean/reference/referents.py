"""What a mention's own words say about its referent."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from ..tokens.morphemes import Morphemes
from . import lexicon, names
from .noun_phrases import is_familiar


# Saved weights depend on the numbers in these enums: append members, and renumber none.
class Kind(IntEnum):
    COMMON = 0
    NAME = 1
    TITLED = 2  # 정도윤 교수, 정 교수, A씨
    NUMERIC = 3
    DEMONSTRATIVE = 4  # 이 회사
    THIRD = 5
    FIRST = 6
    SECOND = 7
    REFLEXIVE = 8
    PLACE = 9  # 그곳
    THING = 10  # 그것


class Category(IntEnum):
    UNKNOWN = 0
    PERSON = 1
    PLACE = 2
    ORGANISATION = 3
    TIME = 4
    QUANTITY = 5


class Gender(IntEnum):
    UNKNOWN = 0
    MALE = 1
    FEMALE = 2
    LIKELY_MALE = 3
    LIKELY_FEMALE = 4


class Case(IntEnum):
    BARE = 0
    TOPIC = 1
    SUBJECT = 2
    OBJECT = 3
    GENITIVE = 4
    DATIVE = 5
    ADVERBIAL = 6
    CONJUNCT = 7
    COPULA = 8
    VOCATIVE = 9
    FOCUS = 10
    PUNCTUATION = 11


class Referent(NamedTuple):
    kind: Kind
    category: Category
    gender: Gender
    plural: bool
    text: str  # without spaces or determiner
    head: str  # the last word, or the title
    name: tuple[str, ...] = ()  # the words of the name alone


_CATEGORY_OF_LABEL = {
    label: category
    for category, labels in {
        Category.PERSON: "PS PER PERSON",
        Category.PLACE: "LC LOC GPE",
        Category.ORGANISATION: "OG ORG",
        Category.TIME: "DT TI DATE TIME",
        Category.QUANTITY: "QT QUANTITY CARDINAL",
    }.items()
    for label in labels.split()
}
_CASE_OF_TAG = {
    **dict.fromkeys(("JKS", "JKC"), Case.SUBJECT),
    **dict.fromkeys(("SP", "SF", "SSO", "SSC", "SE", "SO", "_SP"), Case.PUNCTUATION),
    "JKO": Case.OBJECT,
    "JKG": Case.GENITIVE,
    "JKB": Case.ADVERBIAL,
    "JC": Case.CONJUNCT,
    "VCP": Case.COPULA,
    "JKV": Case.VOCATIVE,
    "JX": Case.FOCUS,
}
_PRONOUNS = {
    word: Referent(kind, category, gender, plural or word.endswith("들"), word, word)
    for words, kind, category, gender, plural in [
        (lexicon.THING_PRONOUNS, Kind.THING, Category.UNKNOWN, Gender.UNKNOWN, False),
        (lexicon.PLACE_PRONOUNS, Kind.PLACE, Category.PLACE, Gender.UNKNOWN, False),
        (lexicon.REFLEXIVES, Kind.REFLEXIVE, Category.PERSON, Gender.UNKNOWN, False),
        (lexicon.FIRST_PERSON, Kind.FIRST, Category.PERSON, Gender.UNKNOWN, False),
        (lexicon.FIRST_PERSON_PLURAL, Kind.FIRST, Category.PERSON, Gender.UNKNOWN, True),
        (lexicon.SECOND_PERSON, Kind.SECOND, Category.PERSON, Gender.UNKNOWN, False),
        (lexicon.SECOND_PERSON_PLURAL, Kind.SECOND, Category.PERSON, Gender.UNKNOWN, True),
        (lexicon.THIRD_PERSON, Kind.THIRD, Category.PERSON, Gender.UNKNOWN, False),
        # Older prose uses 그 of women too.
        (("그", "he", "him", "his"), Kind.THIRD, Category.PERSON, Gender.LIKELY_MALE, False),
        (lexicon.THIRD_PERSON_FEMALE, Kind.THIRD, Category.PERSON, Gender.FEMALE, False),
        (lexicon.THIRD_PERSON_PLURAL, Kind.THIRD, Category.PERSON, Gender.UNKNOWN, True),
    ]
    for word in words
}
_AGE = re.compile(r"\(\d+\)")
_ALSO_NOUNS = {
    "짐",
    "댁",
    "임자",
    "이자",
    "그네",
    "이",
    "저",
    "제",
    "내",
    "네",
    "나",
    "저기",
    "소생",
}


def describe(tokens: Morphemes, start: int, end: int) -> Referent:
    """Describe the base noun phrase from `start` to `end`."""
    end -= end - start > 1 and is_familiar(tokens, end - 1)
    last = end - 1
    label = tokens.entity_labels[last] if end in tokens.entity_starts else ""
    name_end = next((i for i in range(last, start, -1) if tokens.entity_labels[i - 1] == "PS"), 0)
    name: tuple[str, ...] = ()
    if name_end and not label:
        name = tokens.words(max(start, tokens.entity_starts.get(name_end, start)), name_end)
    return _describe(tokens.words(start, end), tokens.tags[last], tokens.texts[last], label, name)


@lru_cache(maxsize=50_000)
def _describe(
    words: tuple[str, ...], tag: str, morpheme: str, label: str, name: tuple[str, ...]
) -> Referent:
    words = tuple(_AGE.sub("", " ".join(words)).split()) or words
    whole = "".join(words)
    if whole in _PRONOUNS and (tag == "NP" or whole not in _ALSO_NOUNS):
        return _PRONOUNS[whole]
    if words[-1] in lexicon.REFLEXIVES:
        return _PRONOUNS[words[-1]]
    category = _CATEGORY_OF_LABEL.get(label, Category.UNKNOWN)
    if category in (Category.TIME, Category.QUANTITY):
        return Referent(Kind.NUMERIC, category, Gender.UNKNOWN, False, whole, words[-1])
    if titled := _as_titled(words, name, category):
        return titled
    is_demonstrative = len(words) > 1 and words[0] in lexicon.DEMONSTRATIVES
    text, head = "".join(words[is_demonstrative:]), words[-1]
    plural = len(head) > 1 and head.endswith("들") and not label
    if not is_demonstrative and (label or tag in ("NNP", "SL")):
        return _as_name(words, category)
    stem = head[:-1] if plural else head
    nouns = {stem, stem.removesuffix("님"), morpheme if len(morpheme) > 1 else stem}
    kind = Kind.DEMONSTRATIVE if is_demonstrative else Kind.COMMON
    plural |= bool(nouns & lexicon.GROUP_NOUNS)
    return Referent(kind, _noun_category(nouns), _noun_gender(nouns), plural, text, head)


def _as_name(words: tuple[str, ...], category: Category) -> Referent:
    if category in (Category.PERSON, Category.UNKNOWN):
        words = (*words[:-1], names.without_familiar_suffix(words[-1]))
    gender = _name_gender(words) if category == Category.PERSON else Gender.UNKNOWN
    return Referent(Kind.NAME, category, gender, False, "".join(words), words[-1], words)


def _as_titled(
    words: tuple[str, ...], name: tuple[str, ...], category: Category
) -> Referent | None:
    """A name, a surname or an initial, and then a title."""
    last = words[-1].removesuffix("님") or "님"
    title = last if last in lexicon.TITLES and len(words) > 1 else ""
    before = words[:-1]
    if not title and len(last) > 1:  # written as one word: 김씨, A씨, 김대리
        cut = next((i for i in range(1, len(last)) if last[i:] in lexicon.TITLES), 0)
        is_sure = name or category == Category.PERSON or last[cut:] == "씨" or last[:cut].isascii()
        if cut and is_sure and (last[cut:] in "씨군양" or len(last) - cut > 1):
            title, before = last[cut:], (*before, last[:cut])
    if not title:
        return None
    if not name:
        stem = before[-1].removesuffix("모") or before[-1]
        is_initial = len(stem) == 1 and stem.isascii() and stem.isalpha()
        if category == Category.PERSON:
            name = before
        elif stem in lexicon.SURNAMES or is_initial or title == "씨":
            name = (stem,)
        else:
            return None
    gender = _noun_gender({title}) or _name_gender(name)
    return Referent(
        Kind.TITLED, Category.PERSON, gender, False, "".join((*name, title)), title, name
    )


def _name_gender(words: tuple[str, ...]) -> Gender:
    leaning = names.gender_leaning(words[0]) if len(words) == 1 else 0
    return (
        Gender.UNKNOWN
        if not leaning
        else Gender.LIKELY_MALE
        if leaning > 0
        else Gender.LIKELY_FEMALE
    )


def _noun_gender(nouns: set[str]) -> Gender:
    if nouns & lexicon.FEMALE_NOUNS:
        return Gender.FEMALE
    return Gender.MALE if nouns & lexicon.MALE_NOUNS else Gender.UNKNOWN


def _noun_category(nouns: set[str]) -> Category:
    for words, category in (
        (lexicon.PERSON_NOUNS, Category.PERSON),
        (lexicon.GROUP_NOUNS, Category.PERSON),
        (lexicon.ORGANISATION_NOUNS, Category.ORGANISATION),
        (lexicon.PLACE_NOUNS, Category.PLACE),
    ):
        if nouns & words:
            return category
    return Category.UNKNOWN


def settle_genders(referents: list[Referent]) -> list[Referent]:
    """In a text that has 그녀 for women, 그 is a man."""
    if _PRONOUNS["그녀"] not in referents:
        return referents
    he = _PRONOUNS["그"]._replace(gender=Gender.MALE)
    return [he if referent is _PRONOUNS["그"] else referent for referent in referents]


def case_of(tokens: Morphemes, end: int) -> Case:
    """The role that the particle after a mention gives it. A bracketed gloss is passed over."""
    marker = end - 1
    if "+" not in tokens.full_tags[marker]:
        if tokens.spaced[marker]:
            return Case.BARE
        marker = end
        if tokens.texts[marker] == "(" and ")" in (gloss := tokens.texts[marker : marker + 40]):
            marker += gloss.index(")") + 1
        elif tokens.tags[marker] == "SSC":
            marker += 1
        tag, particle = tokens.tags[marker], tokens.texts[marker]
    else:
        tag, particle = tokens.full_tags[marker].split("+")[1], tokens.lemmas[marker][-1:]
    if tag == "JX" and particle in ("은", "는", "ᆫ"):
        return Case.TOPIC
    if particle in ("에게", "한테", "께", "더러"):
        return Case.DATIVE
    return _CASE_OF_TAG.get(tag, Case.BARE)
