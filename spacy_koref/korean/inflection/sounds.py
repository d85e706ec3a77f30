"""The sound that a word ends in when it is read aloud."""

import re
import unicodedata
from enum import Enum

from ..tokens.normalize import normalize

_ASIDE = re.compile(r"(?<=\S)\s*[(\[][^()\[\]]*[)\]]\W*$")
_LAST_WORD = re.compile(r"(?:[0-9][0-9,]*|[A-Za-z]+|[^\W_]|[%+])(?=(?:[^\w%+]|_)*$)")
_LONGEST_READ = 200


class Sound(Enum):
    VOWEL = "vowel"
    RIEUL = "ㄹ"
    CONSONANT = "another consonant"


def last_sound(noun: str) -> Sound | None:
    text = normalize(noun[-_LONGEST_READ:])
    # An aside in brackets is not read out: 삼성전자(Samsung)는.
    while (shorter := _ASIDE.sub("", text)) != text:
        text = shorter
    found = _LAST_WORD.search(unicodedata.normalize("NFKC", text))
    if found is None:
        return None
    word = found[0]
    if word in "%+":  # 퍼센트, 플러스
        return Sound.VOWEL
    if word.isascii():
        return _latin_sound(word) if word.isalpha() else _number_sound(word.replace(",", ""))
    return _hangul_sound(word)


def _hangul_sound(syllable: str) -> Sound | None:
    last = unicodedata.normalize("NFD", syllable)[-1]
    if last in "\u11af\u1105":
        return Sound.RIEUL
    if "\u1161" <= last <= "\u11a7":
        return Sound.VOWEL
    return Sound.CONSONANT if "\u1100" <= last <= "\u11ff" else None


def _number_sound(digits: str) -> Sound | None:
    zeros = len(digits) - len(digits.rstrip("0"))
    if zeros:  # 영, 십, 백, 천, 만 and 억 end in a consonant, 조 does not
        return Sound.VOWEL if 12 <= zeros < 16 else Sound.CONSONANT
    return _hangul_sound("영일이삼사오육칠팔구"[int(digits[-1])])


def _latin_sound(word: str) -> Sound:
    """How the word is usually read in Korean. Spelling is only a guide to that."""
    is_spelled_out = word[-1].isupper() and (len(word) <= 4 or not re.search("[AEIOU]", word))
    if is_spelled_out:
        rieul, consonant = "[lr]$", "[mn]$"
    else:
        rieul, consonant = "le?$", "(?:[mn]|ng|[aeiou][mn]e|ck|ook|(?<![aeiou])[aeiou][bckpt])$"
    if re.search(rieul, word.lower()):
        return Sound.RIEUL
    return Sound.CONSONANT if re.search(consonant, word.lower()) else Sound.VOWEL
