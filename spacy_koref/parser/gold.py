"""Gold arcs carried over to the parser's words by character."""

import numpy as np
from spacy.tokens import Doc

from ..annotation import TokenIndex
from .layout import Words

ROOT, UNKNOWN = -1, -2


def gold_sentence_starts(doc: Doc, gold: Doc) -> np.ndarray:
    """Which of `doc`'s tokens start a gold sentence."""
    opens = np.zeros(len(doc), dtype=bool)
    offsets = [0, *(sentence.start_char for sentence in gold.sents)]
    tokens = np.searchsorted(doc.to_array("IDX"), np.array(offsets, dtype=np.uint64))
    opens[tokens[tokens < len(doc)]] = True
    return opens


def gold_arcs(doc: Doc, words: Words, gold: Doc) -> tuple[np.ndarray, list[str]]:
    """Each word's head and label: those of the gold arc that leaves it, punctuation's last."""
    index = TokenIndex(doc)
    word_starts = np.array(index.starts)[words.starts]
    word_of = np.searchsorted(word_starts, gold.to_array("IDX").astype(np.int64), side="right") - 1
    window = np.repeat(np.arange(len(words.lengths)), words.lengths)
    heads, labels = np.full(len(word_starts), UNKNOWN), [""] * len(word_starts)
    for token in sorted(gold, key=lambda token: (token.head == token, not token.is_punct)):
        word, head = word_of[token.i], word_of[token.head.i]
        if not token.dep or token.is_space or min(word, head) < 0:
            continue
        if token.head == token:
            heads[word], labels[word] = ROOT, "ROOT"
        elif head != word and window[head] == window[word]:
            heads[word], labels[word] = head, token.dep_
    return heads, labels
