"""Kiwi, loaded once a process for each dictionary, and its morphemes as surface pieces."""

import re
import warnings
from collections.abc import Container
from functools import lru_cache
from importlib.metadata import version
from typing import TYPE_CHECKING

from .splits import LAST_SYLLABLES, split_noun

if TYPE_CHECKING:
    from kiwipiepy import Kiwi

UserWord = tuple[str, str, float]
# start, end, tags joined by "+", morphemes joined by "+", whether it starts a sentence
Piece = tuple[int, int, str, str, bool]

# Kiwi's own is 8. This changes one morpheme in 800, and saves a seventh of its time.
_BEAM = 5.0
_WORD = re.compile(r"\S+")


def model_version() -> str:
    """Kiwi's analyses change between minor versions, so a saved pipeline records this."""
    return ".".join(version("kiwipiepy_model").split(".")[:2])


@lru_cache(maxsize=2)
def load_kiwi(user_words: tuple[UserWord, ...]) -> "Kiwi":
    from kiwipiepy import Kiwi

    # No token spans two eojeols, so the dictionary of multi-word names is not worth its start-up.
    # With a worker thread, even one, a forked child would wait for it at exit.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "behavior of `num_workers=0`", DeprecationWarning)
        kiwi = Kiwi(num_workers=0, load_multi_dict=False)
    kiwi.global_config.cutoff_threshold = _BEAM
    for form, tag, score in user_words:
        kiwi.add_user_word(form, tag, score)
    kiwi.tokenize("준비")  # Kiwi builds its model on first use: do so before threads share it
    return kiwi


def analyse(kiwi: "Kiwi", text: str, kept_whole: Container[str]) -> list[Piece]:
    """Cut a text into pieces that hold no space, do not overlap and leave out only spaces."""
    pieces: list[Piece] = []
    reached, sentence = 0, -1
    for morpheme in kiwi.tokenize(text):
        start, end, tag, form = morpheme.start, morpheme.end, morpheme.tag, morpheme.form
        if "-" in tag:
            tag = tag.partition("-")[0]  # -I and -R mark irregular and regular conjugation
        # Morphemes fuse where they share a syllable (봤), or where one is unwritten (의사-[이]다).
        if pieces and (start < reached or pieces[-1][0] == reached == start):
            start, _, tags, forms, opens = pieces[-1]
            reached = max(reached, end)
            pieces[-1] = (start, reached, f"{tags}+{tag}", f"{forms}+{form}", opens)
            continue
        position = morpheme.sent_position
        opens, reached, sentence = position != sentence, end, position
        parts: tuple[tuple[str, str], ...] = ()
        may_split = form[-1:] in LAST_SYLLABLES and tag in ("NNG", "NNP") and form not in kept_whole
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
