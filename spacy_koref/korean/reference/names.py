"""What a name tells: its parts, its short forms, and the gender that it leans to."""

from functools import lru_cache

from ..tokens.normalize import normalize
from . import lexicon

_WEAK_ENDINGS = frozenset("수우진빈성재효정주지영윤유경선율")


def is_hangul(text: str) -> bool:
    return bool(text) and all("가" <= character <= "힣" for character in text)


@lru_cache(maxsize=4096)
def split_korean_name(name: str) -> tuple[str, str] | None:
    """The surname and given name, if the text has the shape of a Korean full name."""
    if is_hangul(name):
        if len(name) in (3, 4) and name[:2] in lexicon.SURNAMES:
            return name[:2], name[2:]
        if len(name) in (2, 3) and name[0] in lexicon.SURNAMES:
            return name[0], name[1:]
    return None


def has_final_consonant(syllable: str) -> bool:
    return is_hangul(syllable) and (ord(syllable) - ord("가")) % 28 > 0


def without_familiar_suffix(name: str) -> str:
    """영식이 is 영식: a name that ends in a consonant takes 이 among familiars."""
    return (
        name[:-1] if len(name) > 2 and name[-1] == "이" and has_final_consonant(name[-2]) else name
    )


@lru_cache(maxsize=4096)
def gender_leaning(name: str) -> int:
    """Above 0 for a name that is more often a man's, below 0 for a woman's, 0 if unknown."""
    parts = split_korean_name(name) if len(name) > 2 else None
    given = parts[1] if parts else name
    if len(given) != 2:
        return 0
    start = (given[0] in lexicon.MALE_NAME_STARTS) - (given[0] in lexicon.FEMALE_NAME_STARTS)
    end = (given[1] in lexicon.MALE_NAME_ENDINGS) - (given[1] in lexicon.FEMALE_NAME_ENDINGS)
    return 2 * start + end * (1 if given[1] in _WEAK_ENDINGS else 3)


def short_names(words: tuple[str, ...]) -> set[str]:
    """What else a person may be called: the given name, or one word of a foreign name."""
    if len(words) > 1:
        return {word for word in (words[0], words[-1]) if len(word) > 1 and not word[0].isdigit()}
    parts = split_korean_name(words[0])
    return {parts[1]} if parts and len(parts[1]) == 2 else set()


def name_forms(name: str) -> set[str]:
    """How a speaker's name may appear in the text."""
    words = tuple(normalize(name).lower().split())
    return {"".join(words), *short_names(words)} if words else set()


def surname(words: tuple[str, ...]) -> str:
    """The part of a name that goes before a title: 정 in 정 교수, 오바마 in 오바마 대통령."""
    if len(words) > 1:
        return words[-1]
    name = words[0]
    parts = split_korean_name(name)
    return parts[0] if parts else name


def compare_names(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    """2 for the same name, 1 if one is the other's surname or short name, else 0."""
    if not (one and other):
        return 0
    short, full = sorted((one, other), key=lambda name: len("".join(name)))
    if "".join(short) == "".join(full):
        return 2
    return int("".join(short) in {surname(full), *short_names(full)})


def is_clipped_from(short: str, full: str) -> bool:
    """국토부 from 국토교통부, 복지부 from 보건복지부: it keeps the first or last syllable."""
    keeps_edge = short[0] == full[0] or (short[-1] == full[-1] and len(short) > 2)
    if not (keeps_edge and 2 <= len(short) < len(full)):
        return False
    remaining = iter(full)
    return all(character in remaining for character in short)
