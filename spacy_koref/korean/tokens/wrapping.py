"""Line breaks that fall inside a word, as in text copied from a PDF."""

import re
from collections.abc import Container
from typing import TYPE_CHECKING

from .reading import read

if TYPE_CHECKING:
    from kiwipiepy import Kiwi, Token

# A break with a space beside it is between words.
_BREAK = re.compile(r"(?<=\w)(?:\r\n|[\r\n])(?=[\w.,])")
_CONTEXT = 24
# Kiwi forgives a space inside a word, so the spaced reading must win by this log probability.
_MARGIN = 2.0
_BOUND_TAGS = ("J", "E", "XS", "VCP", "SF", "SP")


def join_words(kiwi: "Kiwi", text: str, kept_whole: Container[str]) -> tuple[str, list[int]]:
    """The text without the breaks inside words, and the offset that each position had.

    A dropped break stays with the character after it, so a name before its particle is clean.
    """
    parts: list[str] = []
    offsets, reached = [0], 0
    for found in _BREAK.finditer(text):
        start, end = found.span()
        before = text[max(start - _CONTEXT, 0) : start].splitlines()[-1]
        after = text[end : end + _CONTEXT].splitlines()[0]
        if _is_inside_word(kiwi, before, after, kept_whole):
            parts.append(text[reached:start])
            offsets += range(reached + 1, start + 1)
            reached = end
    offsets += range(reached + 1, len(text) + 1)
    return "".join([*parts, text[reached:]]), offsets


def _is_inside_word(kiwi: "Kiwi", before: str, after: str, kept_whole: Container[str]) -> bool:
    """Whether the joined text reads better, and has no word that begins at the break."""
    if before[-1].isdigit() and after[0].isdigit():
        return True
    joined, cut = read(kiwi, before + after, kept_whole), len(before)
    following = next((morpheme for morpheme in joined if morpheme.end > cut), None)
    if following is None:
        return False
    is_unit = before[-1].isdigit() and following.tag in ("NNB", "NR")
    is_bound = following.tag.startswith(_BOUND_TAGS) or (following.form, following.tag) == (
        "지",
        "VX",
    )
    has_prefix = any(morpheme.end == cut and morpheme.tag == "XPN" for morpheme in joined)
    if following.start >= cut and not (is_unit or is_bound or has_prefix):
        return False
    return _score(joined) + _MARGIN > _score(read(kiwi, f"{before} {after}", kept_whole))


def _score(morphemes: list["Token"]) -> float:
    return sum(morpheme.score for morpheme in morphemes)
