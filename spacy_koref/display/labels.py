"""Text for a drawing, whose sizes are settled before a browser has chosen a font."""

import re
import unicodedata

# HTML has no place for control characters, and UTF-8 has none for a file name's lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Composed (NFC), because few fonts draw loose jamo well."""
    return _UNPRINTABLE.sub("\ufffd", unicodedata.normalize("NFC", text))


def ems(text: str) -> float:
    """A generous estimate of the text's width, in units of the font's size."""
    return sum(map(_character_ems, printable(text)))


def shorten(text: str, most_ems: float) -> str:
    """One line that is no wider than this, so that a URL does not stretch a whole drawing."""
    text = " ".join(printable(text).split())
    if ems(text) <= most_ems:
        return text
    text = text[: int(most_ems * 2)]
    while ems(text + "…") > most_ems:
        text = text[:-1]
    return text + "…"


def _character_ems(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WFA":
        return 1.0
    return 0.72 if character.isupper() else 0.6
