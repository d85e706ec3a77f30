"""Sentences and words as arrays of token positions. Only spacing and `pos_` are consulted."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from spacy.parts_of_speech import IDS as POS
from spacy.tokens import Doc

Unit = Literal["eojeol", "word", "token"]


def is_among(column: np.ndarray, values: Sequence[int]) -> np.ndarray:
    """`np.isin` for a few values, without its fixed cost."""
    return (np.array(values, dtype=column.dtype)[:, None] == column).any(axis=0)


def text_of(doc: Doc) -> str:
    """`doc.text`, without making a Token for each token."""
    table: Any = doc.to_array(["ORTH", "SPACY"])
    forms, spaces = table.reshape(-1, 2).T.tolist()
    strings = doc.vocab.strings
    return "".join([strings[form] + " " * space for form, space in zip(forms, spaces)])


def is_blank(doc: Doc) -> np.ndarray:
    """Which tokens are whitespace or invisible."""
    columns = doc.to_array(["IS_SPACE", "POS"]).reshape(-1, 2)
    return (columns[:, 0] == 1) | (columns[:, 1] == POS["SPACE"])


def sentence_starts(doc: Doc) -> np.ndarray:
    """Which tokens start a sentence. A Doc with no boundaries is one sentence."""
    starts = doc.to_array("SENT_START") == 1
    starts[:1] = True
    return starts


def run_lengths(starts: np.ndarray, *, at_most: int) -> np.ndarray:
    """The lengths of the runs that begin where `starts` is true; longer ones are cut evenly."""
    lengths = np.diff(np.append(np.flatnonzero(starts), len(starts)))
    if not len(lengths) or lengths.max() <= at_most:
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
    first = np.flatnonzero(opens)
    extents = np.stack([first, np.append(first[1:], len(doc))[: len(first)]], axis=1)
    return extents[~blank[first]]
