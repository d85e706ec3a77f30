"""A line or a paragraph as surface pieces."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from .forms import LETTER_MARKER, Fixed, fixed_forms
from .names import misread_names
from .sentences import mend_sentences
from .splits import LAST_SYLLABLES, split_noun
from .tags import Piece

if TYPE_CHECKING:
    from kiwipiepy import Kiwi, MorphemeSet, Token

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
        found = _pieces(read(kiwi, window, kept_whole), window, kept_whole)
        if offset:
            found = [(piece[0] + offset, piece[1] + offset, *piece[2:]) for piece in found]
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


def read(kiwi: "Kiwi", text: str, kept_whole: Container[str]) -> list["Token"]:
    """Kiwi's morphemes. It reads the text again if it took a name for something else."""
    # Kiwi may not read a letter as a marker, so it is shown a number in its place.
    text = LETTER_MARKER.sub(lambda marker: marker[0].replace(marker[1], "1"), text)
    fixed = [form for form in fixed_forms(text) if text[form[0] : form[1]] not in kept_whole]
    morphemes = kiwi.tokenize(text, blocklist=_letter_markers(kiwi), pretokenized=fixed)
    if names := misread_names(text, morphemes, kept_whole):
        fixed = _without_overlaps(fixed + names)
        morphemes = kiwi.tokenize(text, blocklist=_letter_markers(kiwi), pretokenized=fixed)
    return morphemes


@lru_cache(maxsize=2)
def _letter_markers(kiwi: "Kiwi") -> "MorphemeSet":
    """After a list's marker, Kiwi takes the 다. that ends a sentence for the next one."""
    from kiwipiepy import MorphemeSet

    return MorphemeSet(kiwi, [(letter + mark, "SB") for letter in "가나다라마자" for mark in ".)"])


def _without_overlaps(spans: list[Fixed]) -> list[Fixed]:
    kept: list[Fixed] = []
    taken: set[int] = set()
    for span in spans:
        if taken.isdisjoint(extent := range(span[0], span[1])):
            kept.append(span)
            taken.update(extent)
    return sorted(kept)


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
