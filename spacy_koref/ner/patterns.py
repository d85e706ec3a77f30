"""Tag scores from hashed patterns of nearby tokens and words, with no encoder.

They remember exact names and contexts, so their errors are not those of a BiLSTM.
"""

import numpy as np
import torch
from spacy.tokens import Doc
from torch import Tensor, nn

from ..encoders.features import EDGE_SYLLABLES, GRAMMAR, TokenFeatures, extract_features
from ..nn.sequences import as_index, dropout, joined, offsets_of

_WIDTH = 12
_REACH = 2
# The table learns this much faster than dense layers, since most of its rows are seldom met.
_PACE = 16.0
_DROPOUT = 0.3

# What is known of a token. Its word is the text between spaces.
_COLUMNS = (
    "none",
    *("form", "tag", "shape", "gap"),
    *("first", "first2", "last", "last2"),  # its syllables
    *("word", "before", "after"),  # its word, and that word up to and from the token
    *("head", "tail"),  # its word's first and last token
    *("head-2", "head-1", "head+1", "head+2", "tail-1", "tail+1"),  # those of nearby words
    *("end-1", "end", "end+1", "kind-1", "kind+1"),  # a head's last syllable, and its tag
)
# A template joins up to three columns, each of a token at most `_REACH` away: "form@-1" is the
# previous token's form. Saved weights depend on this list and its order.
_TEMPLATES = """
form; form@-2; form@-1; form@1; form@2; form gap; form@-1 form; form form@1; form@-2 form@-1;
form@1 form@2; form@-1 form form@1; form@-2 form@-1 form; form form@1 form@2; form@-1 tag form@1;
tag gap shape; tag@-1 tag gap; tag tag@1 gap; tag@-1 tag tag@1; tag@-2 tag@-1 tag; tag tag@1 tag@2;
form@-1 tag gap; form@1 tag gap; form tag@-1; form tag@1; form@1 tag shape; form@2 tag tag@1;
first tag shape; first gap; first2 gap; last tag shape; last gap; last2 gap;
last@-1 first gap; last first@1 gap; last@-1 gap; last@1 gap; last2@1 gap; first@-1 shape@-1 gap;
word before; before; after; head gap; tail tag gap; end gap;
head-1 gap; head+1 gap; head-2 gap; head+2 gap; tail-1 tag gap; tail+1 tag gap; end-1 gap;
end+1 tag gap; head+1 form; head-1 form; head+1 tag shape; kind-1 kind+1 tag
"""


class PatternScorer(nn.Module):
    def __init__(self, rows: int, tags: int) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.zeros(rows, _WIDTH))
        self.output = nn.Linear(_WIDTH, tags)

    def forward(self, docs: list[Doc]) -> Tensor:
        """(tokens, tags)"""
        return joined([self._score(block) for block in extract_features(docs).blocks()])

    def _score(self, features: TokenFeatures) -> Tensor:
        hashes = pattern_hashes(features)
        rows = as_index(hashes * len(self.table) >> 32, self.table)
        kept = dropout(self.table.new_ones(rows.shape), _DROPOUT, True) if self.training else None
        with torch.autocast(self.table.device.type, enabled=False):
            summed = nn.functional.embedding_bag(
                rows, self.table, mode="sum", per_sample_weights=kept
            )
            return self.output(_PACE * summed)


def pattern_hashes(features: TokenFeatures) -> np.ndarray:
    """32 bits for each token and template. No pattern reads past its sentence."""
    lengths = features.sentence_lengths
    sentences = np.repeat(np.arange(len(lengths)), lengths)
    places = np.arange(len(sentences)) + _REACH * (sentences + 1)
    table = np.zeros((places[-1] + _REACH + 1, len(_COLUMNS)), dtype=np.uint64)
    table[places, 1:] = _columns(features, sentences)
    parts = table.take(places[:, None, None] * len(_COLUMNS) + _CELLS)
    return (_scramble(np.einsum("ntp,tp->nt", parts, _FACTORS) + _FACTORS[:, 0]) >> 32).astype(
        np.int64
    )


def _columns(features: TokenFeatures, sentences: np.ndarray) -> np.ndarray:
    """`_COLUMNS` but the first, for each token."""
    kinds = features.kinds
    form = features.forms[kinds, 0].astype(np.uint64)
    tag, shape = (features.grammar[kinds, GRAMMAR.index(name)] for name in ("tag", "shape"))
    first, last, first2, last2 = features.syllables[:, EDGE_SYLLABLES][kinds].T
    opens = features.spacing >= 2
    opens[offsets_of(features.sentence_lengths)] = True
    heads = np.flatnonzero(opens)
    tails = np.append(heads[1:], len(form)) - 1
    words = np.cumsum(opens) - 1
    head, tail = heads[words], tails[words]
    pieces = _scramble(form + (np.arange(len(form)) - head).astype(np.uint64))
    sums = np.cumsum(pieces)
    before = sums - (sums - pieces)[head]
    word = before[tail]

    def of_word(values: np.ndarray, step: int) -> np.ndarray:
        other = (words + step).clip(0, len(heads) - 1)
        return values[other] * ((other == words + step) & (sentences[heads[other]] == sentences))

    columns = [form, tag, shape, features.spacing, first, first2, last, last2]
    columns += [word, before, word - before + pieces, form[head], form[tail]]
    columns += [of_word(form[heads], step) for step in (-2, -1, 1, 2)]
    columns += [of_word(form[tails], step) for step in (-1, 1)]
    columns += [of_word(last[heads], step) for step in (-1, 0, 1)]
    columns += [of_word(tag[heads], step) for step in (-1, 1)]
    return np.stack(columns, axis=1, dtype=np.uint64, casting="unsafe")


def _scramble(values: np.ndarray) -> np.ndarray:
    values = values * np.uint64(0x9E3779B97F4A7C15)
    return (values ^ values >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)


def _cells(template: str) -> list[int]:
    """Where a template's three parts lie in the flat table, from the start of the token's row."""
    parts = [part.partition("@") for part in [*template.split(), "none", "none"][:3]]
    return [int(step or 0) * len(_COLUMNS) + _COLUMNS.index(name) for name, _, step in parts]


_CELLS = np.array([_cells(template) for template in _TEMPLATES.split(";")])
_FACTORS = _scramble(np.arange(1, _CELLS.size + 1, dtype=np.uint64)).reshape(-1, 3) | np.uint64(1)
