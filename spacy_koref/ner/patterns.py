"""Tag scores from hashed patterns of nearby tokens and words, with no encoder.

They remember exact names and contexts, so their errors are not those of a BiLSTM.
"""

from itertools import product

import numpy as np
import torch
from spacy.tokens import Doc
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from ..encoders.features import EDGE_SYLLABLES, GRAMMAR, TokenFeatures, extract_features
from ..nn.linear import Linear
from ..nn.network import Network
from ..nn.precision import autocast
from ..nn.sequences import as_index, bag_sums, dropout, joined, offsets_of
from ..words import shifted

_WIDTH = 12
_REACH = 2
# The table learns this much faster than dense layers, since most of its rows are seldom met.
_PACE = 16.0
_DROPOUT = 0.3

# Of a word, the text between spaces: its first and last token, and that first token's last
# syllable and tag. A column has one of these for the token's word, or for one so many words away.
_WORD_FACTS = ("head", "tail", "end", "kind")
_WORD_COLUMNS = [*product(_WORD_FACTS, (-1, 0, 1)), ("head", -2), ("head", 2)]
# What is known of a token.
_COLUMNS = (
    "none",
    *("form", "tag", "shape", "gap"),
    *("first", "first2", "last", "last2"),  # its syllables
    *("word", "before", "after"),  # its word, and that word up to and from the token
    *(f"{fact}{step:+}" if step else fact for fact, step in _WORD_COLUMNS),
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


class PatternScorer(Network):
    def __init__(self, rows: int, tags: int) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.zeros(rows, _WIDTH))
        self.output = Linear(_WIDTH, tags)

    def score(self, docs: list[Doc]) -> Tensor:
        """(tokens, tags)"""
        hashes = map(pattern_hashes, extract_features(docs).blocks())
        rows = (each * self.table.shape[0] >> 32 for each in hashes)
        return joined([self(as_index(each, self.table)) for each in rows])

    def forward(self, rows: Tensor) -> Tensor:
        """From each token's rows of the table, one for each template."""
        if self.training:
            kept = dropout(self.table.new_ones(rows.shape), _DROPOUT, True)
            summed = embedding_bag(rows, self.table, mode="sum", per_sample_weights=kept)
        else:
            summed = bag_sums(self.table, rows)
        with autocast(rows.device, to_bfloat16=False):
            return self.output(_PACE * summed)


def pattern_hashes(features: TokenFeatures) -> np.ndarray:
    """32 bits for each token and template. No pattern reads past its sentence."""
    lengths = features.sentence_lengths
    sentences = np.arange(len(lengths)).repeat(lengths)
    gaps = _REACH * (sentences + 1)
    places = np.arange(len(sentences)) + gaps
    table = np.zeros((places[-1] + _REACH + 1, len(_COLUMNS)), dtype=np.uint64)
    table[places, 1:] = _columns(features, gaps)
    parts = table.take(places[:, None] * len(_COLUMNS) + _CELLS) * _FACTORS
    return (_scramble(parts[0] + parts[1] + parts[2] + _FACTORS[0]) >> 32).view(np.int64)


def _columns(features: TokenFeatures, gaps: np.ndarray) -> np.ndarray:
    """`_COLUMNS` but the first, for each token. `gaps` part the sentences by rows of zeros."""
    kinds = features.kinds
    form = features.forms[kinds, 0]
    tag, shape = (features.grammar[kinds, GRAMMAR.index(name)] for name in ("tag", "shape"))
    first, last, first2, last2 = features.syllables[kinds][:, EDGE_SYLLABLES].T
    opens = features.spacing >= 2
    opens[offsets_of(features.sentence_lengths)] = True
    heads = opens.nonzero()[0]
    tails = shifted(heads, -1, len(form)) - 1
    words = opens.cumsum() - 1
    head, tail = heads[words], tails[words]
    pieces = _scramble((form + np.arange(len(form)) - head).view(np.uint64)).view(np.int64)
    sums = pieces.cumsum()
    before = sums - (sums - pieces)[head]
    word = before[tail]

    places = words + gaps
    by_word = np.zeros((4, places[-1] + _REACH + 1), dtype=np.int64)
    by_word[:, places] = form[head], form[tail], last[head], tag[head]
    columns = [form, tag, shape, features.spacing, first, first2, last, last2]
    columns += [word, before, word - before + pieces, *by_word[_WORD_ROWS, places + _WORD_STEPS]]
    return np.array(columns).T.view(np.uint64)


def _scramble(values: np.ndarray) -> np.ndarray:
    values = values * np.uint64(0x9E3779B97F4A7C15)
    return (values ^ values >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)


def _cells(template: str) -> list[int]:
    """Where a template's three parts lie in the flat table, from the start of the token's row."""
    parts = [part.partition("@") for part in [*template.split(), "none", "none"][:3]]
    return [int(step or 0) * len(_COLUMNS) + _COLUMNS.index(name) for name, _, step in parts]


# Both are (parts, 1, templates).
_CELLS = np.array([_cells(template) for template in _TEMPLATES.split(";")]).T[:, None]
_FACTORS = _scramble(np.arange(1, _CELLS.size + 1, dtype=np.uint64)).reshape(-1, 3).T[:, None] | 1
_WORD_ROWS, _WORD_STEPS = np.array(
    [(_WORD_FACTS.index(fact), step) for fact, step in _WORD_COLUMNS]
).T[:, :, None]
