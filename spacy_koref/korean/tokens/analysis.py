"""A line or a paragraph as surface pieces."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator
from typing import TYPE_CHECKING

from .reading import Reading
from .sentences import mend_sentences
from .splits import LAST_SYLLABLES, split_noun
from .tags import Piece, moved

if TYPE_CHECKING:
    from kiwipiepy import Kiwi, Token

# Kiwi's time grows faster than its input, so it reads this many characters at most.
_WINDOW = 2000
# Where to end a window, the best first.
_CUTS = [re.compile(rf"(?s).*{end}\s") for end in (r"[다요까죠][.?!]", r"[.?!]", "")]
_SPLIT_TAGS = ("NNG", "NNP", "SH")
_WORD = re.compile(r"\S+")


def analyse(kiwi: "Kiwi", text: str, kept_whole: Container[str]) -> list[Piece]:
    """Cut a text into pieces that hold no space, do not overlap and leave out only spaces."""
    pieces: list[Piece] = []
    for offset, window, opens in _windows(text):
        found = moved(_read_window(kiwi, window, kept_whole), offset)
        pieces += [(*first[:4], opens or not pieces) for first in found[:1]] + found[1:]
    return mend_sentences(pieces, text)


def _windows(text: str) -> Iterator[tuple[int, str, bool]]:
    """The offset and text of each, and whether it follows the end of a sentence."""
    start, opens = 0, True
    while len(text) - start > _WINDOW:
        cuts = [cut.match(text, start + _WINDOW // 2, start + _WINDOW) for cut in _CUTS]
        end = next((cut.end() for cut in cuts if cut), start + _WINDOW)
        yield start, text[start:end], opens
        start, opens = end, bool(cuts[0] or cuts[1])
    yield start, text[start:], opens


def _read_window(kiwi: "Kiwi", text: str, kept_whole: Container[str]) -> list[Piece]:
    reading = Reading(kiwi, text, kept_whole)
    pieces = _pieces(reading.morphemes, text, kept_whole)
    for start, end in reading.misread_passages():
        mended = _pieces(reading.again(start, end), text[start:end], kept_whole)
        pieces[bisect_left(pieces, (start,)) : bisect_left(pieces, (end,))] = moved(mended, start)
    return pieces


def _pieces(morphemes: list["Token"], text: str, kept_whole: Container[str]) -> list[Piece]:
    pieces: list[Piece] = []
    reached, sentence = 0, -1
    for morpheme in morphemes:
        start, end, tag, form = morpheme.start, morpheme.end, morpheme.tag, morpheme.form
        if "-" in tag:
            tag = tag.partition("-")[0]  # -I and -R mark irregular and regular conjugation
        elif tag == "SB":
            form = text[start:end]
        # Morphemes fuse where they share a syllable (봤), or where one is unwritten (의사-[이]다).
        if pieces and (start < reached or pieces[-1][0] == reached == start):
            start, _, tags, forms, opens = pieces[-1]
            reached = max(reached, end)
            pieces[-1] = (start, reached, f"{tags}+{tag}", f"{forms}+{form}", opens)
            continue
        position = morpheme.sent_position
        opens, reached, sentence = position != sentence, end, position
        parts: tuple[tuple[str, str], ...] = ()
        may_split = form[-1:] in LAST_SYLLABLES and tag in _SPLIT_TAGS and form not in kept_whole
        if may_split and form == text[start:end]:
            parts = split_noun(
                form, is_unknown=morpheme.oov, ends_eojeol=text[end : end + 1] == " "
            )
        for part, part_tag in parts:
            pieces.append((start, start + len(part), part_tag, part, opens))
            start, opens = start + len(part), False
        if not parts:
            pieces.append((start, end, tag, form, opens))
    covered = "".join([text[piece[0] : piece[1]] for piece in pieces])
    if covered == "".join(text.split()) and all([piece[0] < piece[1] for piece in pieces]):
        return pieces
    return _tile(pieces, text)


def _tile(pieces: list[Piece], text: str) -> list[Piece]:
    """Split the pieces that hold spaces, drop empty ones, and add what Kiwi passed over."""
    tiled: list[Piece] = []
    reached, opens_sentence = 0, False
    for start, end, tag, lemma, opens in [*pieces, (len(text), len(text), "", "", False)]:
        tiled += [(*w.span(), "SW", w[0], False) for w in _WORD.finditer(text, reached, start)]
        opens_sentence |= opens
        words = list(_WORD.finditer(text, start, end))
        for word in words:
            tiled.append((*word.span(), tag, lemma if len(words) == 1 else word[0], opens_sentence))
            opens_sentence = False
        reached = end
    return tiled
