"""Other ways to refer to something, for making training data from text that repeats names."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from . import lexicon, names
from .referents import Case, Category, Gender, Kind, Referent

_COMMON_SURNAMES = "김김김김이이이박박최정강조윤장임한오서신권황안송유홍전고문손양배백허남노하"
_JOB_TITLES = [
    "교수",
    "대표",
    "의원",
    "감독",
    "회장",
    "장관",
    "기자",
    "박사",
    "사장",
    "위원장",
    "작가",
    "변호사",
    "팀장",
    "선수",
    "원장",
    "씨",
]
_ORGANISATIONS = {
    "학교": "대학교 학교 대학",
    "정당": "당",
    "팀": "FC 스 즈",
    "기관": "부 청 원 처 위원회 공사",
    "단체": "회 연맹 재단 연합 단",
}
_PLACES = {"도시": "시", "나라": "국", "섬": "섬", "산": "산", "강": "강"}


class Persona(NamedTuple):
    """A made-up person. `short` are the forms for later mentions."""

    full: str
    short: list[str]
    is_female: bool


def invent_person(random: Random) -> Persona:
    is_female = random.random() < 0.5
    # Names only lean to a gender, so some go against it.
    starts, endings = (lexicon.MALE_NAME_STARTS, lexicon.MALE_NAME_ENDINGS)
    if is_female != (random.random() < 0.05):
        starts, endings = (lexicon.FEMALE_NAME_STARTS, lexicon.FEMALE_NAME_ENDINGS)
    surname = random.choice(_COMMON_SURNAMES)
    given = random.choice(sorted(starts)) + random.choice(sorted(endings))
    style = random.choices(["plain", "titled", "anonymous"], [5, 4, 1])[0]
    if style == "titled":
        title = random.choice(_JOB_TITLES)
        return Persona(f"{surname}{given} {title}", [f"{surname} {title}"], is_female)
    if style == "anonymous":
        initial = random.choice("ABCDE")
        forms = random.choice([(f"{initial}씨",) * 2, (f"{surname}모씨", f"{surname}씨")])
        return Persona(forms[0], [forms[1]], is_female)
    return Persona(surname + given, [surname + given, given], is_female)


def recombine_name(name: str, others: Sequence[str], random: Random) -> str | None:
    """In the place of a Korean full name, a new one, or now and then a given name alone."""

    def is_full(text: str) -> bool:
        return len(text) == 3 and names.split_korean_name(text) is not None

    if not is_full(name):
        return None
    donors = [other for other in random.choices(others, k=30) if is_full(other)] + [name] * 3
    made = "".join(donor[position] for position, donor in enumerate(donors[:3]))
    if random.random() < 0.4:
        made = invent_person(random).full[:3]
    made = made if is_full(made) and not made.endswith("씨") else name
    return made[1:] if random.random() < 0.15 else made


def is_female(referent: Referent) -> bool:
    return referent.gender in (Gender.FEMALE, Gender.LIKELY_FEMALE)


def personal_pronoun(female: bool) -> str:
    return "그녀" if female else "그"


def reflexive(random: Random) -> str:
    return random.choice(["자신", "자신", "자기"])


def refer_back(referent: Referent, case: Case, random: Random) -> str | None:
    """A way to refer to a thing or a group that was just mentioned."""
    determiner = random.choice(["이", "이", "그", "그", "해당"])
    if referent.kind == Kind.COMMON:
        if referent.plural and referent.head.endswith("들"):
            return random.choice(["그들", "이들"])
        return f"{determiner} {referent.head}" if random.random() < 0.5 else None
    if referent.category == Category.PLACE:
        if case in (Case.ADVERBIAL, Case.OBJECT, Case.TOPIC) and random.random() < 0.6:
            return random.choice(["그곳", "이곳"])
        return f"{determiner} {_noun_for(referent.text, _PLACES, random.choice(['지역', '도시']))}"
    if referent.category == Category.ORGANISATION:
        text = referent.text
        if len(text) > 4 and names.is_hangul(text) and random.random() < 0.5:
            return random.choice([text[:2] + text[-1], text[0] + text[2] + text[-1]])
        other = random.choice(["회사", "회사", "기업", "업체"])
        return f"{determiner} {_noun_for(text, _ORGANISATIONS, other)}"
    return None


def _noun_for(name: str, nouns: dict[str, str], otherwise: str) -> str:
    found = (noun for noun, endings in nouns.items() if name.endswith(tuple(endings.split())))
    return next(found, otherwise)
