"""A copy of a text that Kiwi can analyse, and the way back to the original's offsets."""

import re
import unicodedata

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]")
_VOWEL_OR_FINAL_JAMO = re.compile("[\u1161-\u1175\u11a8-\u11c2]")


def normalize(text: str) -> str:
    """Compose Hangul (NFC) and drop zero-width characters."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def clean_form(token: str) -> str:
    """A token's normal text, without a line break that cuts it."""
    text = normalize(token)
    return text if text.isspace() else text.replace("\n", "").replace("\r", "")


def normalize_with_offsets(text: str) -> tuple[str, list[int] | None]:
    """The normal copy, and the original offset of each of its positions, its end included.

    The offsets are None when nothing changes. A dropped character stays with the one before it.
    """
    if normalize(text) == text:
        return text, None
    starts: list[int] = []
    for offset, character in enumerate(text):
        if _INVISIBLE.match(character):
            continue
        combines = unicodedata.combining(character) or _VOWEL_OR_FINAL_JAMO.match(character)
        if not (combines and starts and not text[starts[-1]].isspace()):
            starts.append(offset)
    pieces, offsets = [], []
    for start, end in zip(starts, [*starts[1:], len(text)]):
        piece = normalize(text[start:end])
        pieces.append(piece)
        offsets += [start] + [end] * (len(piece) - 1)
    return "".join(pieces), [*offsets, len(text)]
