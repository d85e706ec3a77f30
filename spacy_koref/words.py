"""Sentences and words as arrays of token positions. Only spacing and `pos_` are consulted."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc

Unit = Literal["eojeol", "word", "token"]
# As plain numbers, with which NumPy compares several times faster than with an enum's members.
POS = {name: int(number) for name, number in IDS.items()}


def is_among(column: np.ndarray, values: Sequence[int]) -> np.ndarray:
    """`np.isin` for a few values, without its fixed cost."""
    return np.logical_or.reduce(np.array(values, dtype=column.dtype)[:, None] == column)


def shifted(column: np.ndarray, step: Literal[-1, 1], filler: int) -> np.ndarray:
    """Each value moved one place on, or one back.

    >>> shifted(np.array([4, 5, 6]), 1, 0).tolist(), shifted(np.array([4, 5, 6]), -1, 0).tolist()
    ([0, 4, 5], [5, 6, 0])
    """
    moved = np.empty_like(column)
    if step == 1:
        moved[1:], moved[:1] = column[:-1], filler
    else:
        moved[:-1], moved[-1:] = column[1:], filler
    return moved


def binned(column: np.ndarray, edges: Sequence[float]) -> np.ndarray:
    """`np.digitize` for rising edges, without its fixed cost."""
    return np.array(edges).searchsorted(column, side="right")


def text_of(doc: Doc) -> str:
    """`doc.text`, without making a Token for each token."""
    table: Any = doc.to_array(["ORTH", "SPACY"])
    forms, spaces = table.reshape(-1, 2).T.tolist()
    strings = doc.vocab.strings
    return "".join([strings[form] + " " * space for form, space in zip(forms, spaces)])


def is_blank(doc: Doc) -> np.ndarray:
    """Which tokens are whitespace or invisible."""
    return (doc.to_array("IS_SPACE") == 1) | (doc.to_array("POS") == POS["SPACE"])


def sentence_starts(doc: Doc) -> np.ndarray:
    """Which tokens start a sentence. A Doc with no boundaries is one sentence."""
    starts = doc.to_array("SENT_START") == 1
    starts[:1] = True
    return starts


def run_lengths(starts: np.ndarray, *, at_most: int) -> np.ndarray:
    """The lengths of the runs that begin where `starts` is true; longer ones are cut evenly."""
    firsts = starts.nonzero()[0]
    lengths = shifted(firsts, -1, len(starts)) - firsts
    if len(starts) <= at_most or lengths.max(initial=0) <= at_most:
        return lengths
    pieces = []
    for length in lengths.tolist():
        count = -(-length // at_most)
        pieces += [length // count + (piece < length % count) for piece in range(count)]
    return np.array(pieces)


def sentence_lengths(doc: Doc, *, at_most: int = 256) -> np.ndarray:
    """Tokens in each sentence, with very long sentences as several windows."""
    return run_lengths(sentence_starts(doc), at_most=at_most)


def all_sentence_lengths(docs: list[Doc]) -> np.ndarray:
    return np.concatenate([sentence_lengths(doc) for doc in docs])


def word_extents(doc: Doc, unit: Unit = "eojeol", starts: np.ndarray | None = None) -> np.ndarray:
    """The (start, end) tokens of each unit, shape (n, 2). No unit crosses a sentence start.

    An "eojeol" is the text between spaces; a "word" is the same with punctuation apart, as in UD.
    """
    blank = is_blank(doc)
    opens = (sentence_starts(doc) if starts is None else starts) | blank
    opens[1:] |= (doc.to_array("SPACY") == 1)[:-1] | blank[:-1]
    if unit == "token":
        opens[:] = True
    elif unit == "word":
        punctuation = is_among(doc.to_array("POS"), [POS["PUNCT"], POS["SYM"]])
        opens |= punctuation
        opens[1:] |= punctuation[:-1]
    first = opens.nonzero()[0]
    return np.array([first, shifted(first, -1, len(doc))]).T[~blank[first]]
