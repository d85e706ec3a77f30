"""The words that the parser links, and how their arcs become arcs between tokens."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..annotation import get_spans
from ..words import POS, Unit, is_among, run_lengths, sentence_starts, shifted, word_extents

# Scoring is quadratic, so a longer sentence is parsed in windows whose roots are then joined.
MAX_WORDS = 120
# A span group of this name says what the words are, in place of the parser's `unit`.
WORDS_KEY = "parser_words"
_INNER_LABELS = {
    "ADP": "case",
    "AUX": "aux",
    "CCONJ": "cc",
    "PART": "affix",
    "PUNCT": "punct",
    "SCONJ": "mark",
    "SPACE": "dep",
}
_FUNCTION = [POS[name] for name in _INNER_LABELS if name != "PUNCT"]
_SYMBOLS = [POS["PUNCT"], POS["SYM"]]


@dataclass
class Words:
    """A Doc's words in order. All but `lengths` have one entry a word."""

    starts: np.ndarray
    ends: np.ndarray
    last_letters: np.ndarray  # the last token that is no symbol
    lengths: np.ndarray  # words in each sentence or window

    def part(self, sentences: slice, rows: slice) -> tuple["Words", slice]:
        """These words, counted from the first of their tokens, and those tokens."""
        tokens = slice(int(self.starts[rows.start]), int(self.ends[rows.stop - 1]))
        columns = (
            each[rows] - tokens.start for each in (self.starts, self.ends, self.last_letters)
        )
        starts, ends, last_letters = columns
        return Words(starts, ends, last_letters, self.lengths[sentences]), tokens

    @staticmethod
    def join(docs: list["Words"], token_counts: list[int]) -> "Words":
        """The words of several Docs laid end to end."""
        if len(docs) == 1:
            return docs[0]
        shift = np.repeat(np.cumsum(token_counts) - token_counts, [len(d.starts) for d in docs])
        return Words(
            np.concatenate([doc.starts for doc in docs]) + shift,
            np.concatenate([doc.ends for doc in docs]) + shift,
            np.concatenate([doc.last_letters for doc in docs]) + shift,
            np.concatenate([doc.lengths for doc in docs]),
        )


def find_words(doc: Doc, unit: Unit, opens: np.ndarray) -> Words | None:
    """`opens` marks the tokens that start a sentence."""
    breaks = opens.copy()
    if WORDS_KEY in doc.spans:
        unit = "eojeol"
        edges = [edge for word in get_spans(doc, WORDS_KEY) for edge in (word.start, word.end)]
        breaks[[edge for edge in edges if edge < len(doc)]] = True
    starts, ends = word_extents(doc, unit, breaks).T
    if not len(starts):
        return None
    last = _latest(~is_among(doc.to_array("POS"), _SYMBOLS))[ends - 1]
    sentences = opens.cumsum()[starts]
    lengths = run_lengths(sentences > shifted(sentences, 1, 0), at_most=MAX_WORDS)
    return Words(starts, ends, np.where(last >= starts, last, ends - 1), lengths)


def write_tree(doc: Doc, words: Words, heads: np.ndarray, labels: np.ndarray) -> None:
    """Set one tree a sentence. `heads` are words, or -1 for a root; `labels` are string ids."""
    add, pos = doc.vocab.strings.add, doc.to_array("POS")
    positions, opens = np.arange(len(doc)), sentence_starts(doc)
    sentence = opens.cumsum() - 1
    carriers = _carriers(doc, words, pos)
    # A sentence's root is its last window's, or its first token if it is all blank.
    roots = opens.nonzero()[0]
    is_root = heads < 0
    roots[sentence[carriers[is_root]]] = carriers[is_root]
    nearest = carriers[np.maximum(words.starts.searchsorted(positions, side="right") - 1, 0)]
    token_heads = np.where(sentence[nearest] == sentence, nearest, roots[sentence])
    inner = {POS[name]: add(label) for name, label in _INNER_LABELS.items()}
    by_side = add("compound"), add("appos")
    tokens = zip(pos.tolist(), (positions > token_heads).tolist())
    token_labels = np.array([inner.get(own, by_side[after]) for own, after in tokens], np.uint64)
    token_heads[carriers] = np.where(is_root, roots[sentence[carriers]], carriers[heads])
    token_labels[carriers] = np.where(is_root, np.uint64(add("dep")), labels)
    token_heads[roots], token_labels[roots] = roots, add("ROOT")
    columns: Any = np.array([(token_heads - positions).view(np.uint64), token_labels]).T
    doc.from_array(["HEAD", "DEP"], columns)


def _carriers(doc: Doc, words: Words, pos: np.ndarray) -> np.ndarray:
    """The token with each word's arc: its last content morpheme before a particle or bracket."""
    is_function = is_among(pos, _FUNCTION)
    is_content = ~is_function & (pos != POS["PUNCT"])
    stops = is_function | (doc.to_array("IS_LEFT_PUNCT") == 1)
    first = np.minimum(_earliest(is_content)[words.starts], len(doc) - 1)
    stop = np.minimum(np.maximum(_earliest(stops)[first], words.starts + 1), words.ends)
    carriers = _latest(is_content)[stop - 1]
    return np.where(carriers >= words.starts, carriers, words.starts)


def _latest(marked: np.ndarray) -> np.ndarray:
    """For each position the last marked one at or before it, or -1."""
    return np.maximum.accumulate(np.where(marked, np.arange(len(marked)), -1))


def _earliest(marked: np.ndarray) -> np.ndarray:
    """For each position the first marked one at or after it, or the length."""
    return len(marked) - 1 - _latest(marked[::-1])[::-1]
