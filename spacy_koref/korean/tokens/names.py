"""Names that Kiwi cuts in pieces (강병|의|는), or reads as one word with a particle (박가은이)."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from ..reference.lexicon import GIVEN_NAME_ENDS, GIVEN_NAME_STARTS, SURNAMES, TITLES
from ..reference.names import has_final_consonant
from .forms import Fixed

if TYPE_CHECKING:
    from kiwipiepy import Token

_COMMONEST = "김이박최"
_COMMON = "정강조윤장임한오서신권황안송류유홍전고문양손배백허남심노하곽성차주우구민"
# Kiwi's log probability of a word, below which a name of that kind is the likelier reading.
_FLOORS = {**dict.fromkeys(_COMMON, -22.0), **dict.fromkeys(_COMMONEST, -18.0)}
_RARE_FLOOR = -26.0
_CALL_FLOOR = -15.0
_SELDOM_GIVEN = "조강윤장임한오신권황안송홍문배백양남노구"

_ANY = "의|도|만|에게|에게서|에게는|에게도|한테|한테서|한테는|께|께서|께서는|부터|처럼|보다|입니다"
_AFTER_CONSONANT = (
    f"{_ANY}|이|은|을|과|과는|과의|이랑|으로|으로부터|이다|이라고|이라는|이었다|이에요|이고"
)
_AFTER_VOWEL = f"{_ANY}|가|는|를|와|와는|와의|랑|로|로부터|다|라고|라는|였다|예요"
_PARTICLES = {True: set(_AFTER_CONSONANT.split("|")), False: set(_AFTER_VOWEL.split("|"))}
_TITLE = re.compile(
    "(?:{})님?(?:{}|{})?(?![가-힣])".format(
        "|".join(sorted(TITLES)), _AFTER_CONSONANT, _AFTER_VOWEL
    )
)
_GIVEN = f"[{GIVEN_NAME_STARTS}][{GIVEN_NAME_ENDS}]"
_SURNAME = "|".join(sorted(name for name in SURNAMES if len(name) > 1))
_SURNAME += "|[{}]".format("".join(sorted(name for name in SURNAMES if len(name) == 1)))
GIVEN_NAME = re.compile(_GIVEN)
FULL_NAME = re.compile(f"(?:{_SURNAME}){_GIVEN}")
_WORD_WITH_FULL_NAME = re.compile(rf"(?<!\w)({FULL_NAME.pattern})([가-힣]{{0,7}})(?!\w)")
_WORD_WITH_GIVEN_NAME = re.compile(
    rf"(?<!\w)({_GIVEN})([아야]|이[가는를도랑의와]?|이한테|이에게)(?!\w)"
)
_PARTICLE_LIKE = "은이도만의로"
_SIGNATURE = re.compile(r" ?\((?:인|서명)[ )]")
# The last syllables that are a particle more often than a part of an unknown word.
_LOOSE = {True: "은을이과에", False: "는를가와에"}


def misread_names(text: str, morphemes: list["Token"], kept: Container[str]) -> list[Fixed]:
    """Where Kiwi is to read a name. They may overlap, and the likelier come first."""
    reading = _Reading(morphemes, kept)
    found = [*_familiar_names(text, reading), *_full_names(text, reading)]
    found += _unknown_words(text, reading)
    return [(start, end, "NNP") for start, end in found]


class _Reading:
    def __init__(self, morphemes: list["Token"], kept: Container[str]) -> None:
        self.morphemes, self.kept = morphemes, kept
        self.starts = [morpheme.start for morpheme in morphemes]

    def of(self, start: int, end: int) -> list["Token"]:
        """The morphemes in a range, or none if one is a user's word."""
        found = self.morphemes[bisect_left(self.starts, start) : bisect_left(self.starts, end)]
        return [] if any(morpheme.form in self.kept for morpheme in found) else found


def _full_names(text: str, reading: _Reading) -> Iterator[tuple[int, int]]:
    for found in _WORD_WITH_FULL_NAME.finditer(text):
        name, rest, end = found[1], found[2], found.end(1)
        is_titled = bool(_TITLE.match(text, end if rest else end + 1))
        if rest and not is_titled and rest not in _PARTICLES[has_final_consonant(name[-1])]:
            continue
        word = reading.of(found.start(), end if is_titled else found.end())
        if not word or [(part.len, part.tag) for part in word] == [(2, "NNP"), (1, "JKV")]:
            continue
        first = word[0]
        is_signed = name[-1] in _PARTICLE_LIKE and bool(_SIGNATURE.match(text, end))
        if is_signed:
            is_name = len(word) > 1
        elif first.oov and first.end >= end:
            is_name = (first.end, first.tag) != (end, "NNP") and first.tag.startswith("NN")
        elif first.end < end and _has_two_cases(word):
            is_name = True
        elif first.end >= end or _is_ordinary(word, end):
            is_name = False
        else:
            score = sum(morpheme.score for morpheme in word) - 4 * is_titled
            is_name = score < _FLOORS.get(name[0], _RARE_FLOOR)
        # 박민은 may be 박민 and a particle.
        if is_name and (rest or is_titled or is_signed or name[-1] not in _PARTICLE_LIKE):
            yield found.span(1)


def _has_two_cases(word: list["Token"]) -> bool:
    """No particle can follow 의, or the 이 of a subject: 강병|의|는"""
    return any(
        a.tag in ("JKG", "JKS") and a.len == 1 and b.tag[0] == "J" for a, b in pairwise(word)
    )


def _is_ordinary(word: list["Token"], end: int) -> bool:
    """Whether it is a known word of two syllables with an affix or a particle: 이사|진, 한국|만."""
    parts = [morpheme for morpheme in word if morpheme.start < end]
    tags = [morpheme.tag for morpheme in word]
    if any(tag.startswith(("XSV", "XSA")) for tag in tags):
        return True
    return len(parts) == 2 and any(_is_common(part) for part in parts)


def _is_common(morpheme: "Token") -> bool:
    """Kiwi numbers its morphemes from the commonest."""
    is_word = morpheme.len == 2 and not morpheme.oov and not morpheme.tag.startswith("E")
    return is_word and morpheme.id < 12_000


def _familiar_names(text: str, reading: _Reading) -> Iterator[tuple[int, int]]:
    """A given name that is called (서준|아), or that has the 이 of familiars (채린|이)."""
    for found in _WORD_WITH_GIVEN_NAME.finditer(text):
        name, rest, end = found[1], found[2], found.end(1)
        if has_final_consonant(name[-1]) == (rest == "야") or name[0] in _COMMONEST:
            continue
        word = reading.of(*found.span())
        if not word or _TITLE.match(text, found.end() + 1):
            continue
        first, is_call = word[0], rest in "아야" and _stands_apart(found, reading)
        if first.end == end:
            is_name = first.oov and first.tag != "NNP"
        elif first.end > end:
            # 신민아 is a full name, but 하준아 is a call.
            is_hailed = first.tag == "NNP" and rest == "아" and name[0] not in _SELDOM_GIVEN
            is_name = (first.oov or is_hailed) and (is_call or rest not in "아야")
        else:
            floor = _CALL_FLOOR if is_call else _RARE_FLOOR
            has_verb = any(morpheme.tag.startswith(("VV", "VA", "VX")) for morpheme in word)
            is_name = sum(morpheme.score for morpheme in word) < floor - 6 * has_verb
        if is_name:
            yield found.span(1)


def _stands_apart(word: re.Match[str], reading: _Reading) -> bool:
    """Whether a word opens a clause, or follows one and ends the sentence."""
    before = reading.of(max(word.start() - 4, 0), word.start())
    if not word.start() or (before and before[-1].tag.startswith(("S", "IC", "W_EMOJI"))):
        return True
    is_last = not word.string[word.end() : word.end() + 2].strip().isalnum()
    return is_last and bool(before) and before[-1].tag in ("EF", "EC")


def _unknown_words(text: str, reading: _Reading) -> Iterator[tuple[int, int]]:
    for morpheme in reading.morphemes:
        if morpheme.oov and morpheme.len > 3 and morpheme.tag in ("NNG", "NNP"):
            form, end = morpheme.form, morpheme.end
            is_loose = form[-1] in _LOOSE[has_final_consonant(form[-2])] and form[-2:] != "학과"
            if is_loose and text[end : end + 1] == " " and form not in reading.kept:
                yield morpheme.start, end - 1
