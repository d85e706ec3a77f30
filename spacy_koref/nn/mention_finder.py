"""The layers that read a whole document, and find its mentions by their last tokens."""

from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .linear import Linear
from .network import Network
from .recurrent import BiRNN
from .sequences import as_array, bag_sums, blocks_of, by_block, dropout, take

REACH = 20  # the most tokens in a mention
FORM_ROWS, MARK_ROWS = 16381, 2003
_HASHED_WIDTH = 32
_EDGE_WIDTH = 48
_ROLES = 5
_BLOCK_WORDS, _BLOCK_MENTIONS = 3600, 512


class Text(NamedTuple):
    """Documents laid end to end."""

    vectors: Tensor  # (tokens, input_width)
    forms: Tensor  # (tokens,) below FORM_ROWS
    marks: Tensor  # (tokens, kinds) below MARK_ROWS
    words: Tensor  # (words, 2): the first and the last token
    word_of: Tensor  # (tokens,)
    windows: Tensor  # how many words each pass of the BiLSTM reads
    roles: Tensor  # (places,)
    place_tokens: Tensor  # (places, 2): the last token, and one other
    place_words: Tensor  # (places,): the last word


class States(NamedTuple):
    tokens: Tensor  # (tokens, token_width)
    keys: Tensor  # (tokens, width): each as the first of a mention
    places: Tensor  # (places, place_width)
    scores: Tensor  # (places, scopes + 1)


class MentionFinder(Network):
    """The BiLSTM steps by word, not by morpheme, which halves its cost and doubles its reach.

    A place has a score for each scope, that it is a mention, and a last one for the other roles.
    """

    def __init__(
        self, *, input_width: int, scopes: int, width: int, depth: int, dropout: float
    ) -> None:
        super().__init__()
        token_width = width * 5 // 8
        self.place_width = width * 3 // 4
        self.forms = nn.Embedding(FORM_ROWS, _HASHED_WIDTH)
        self.marks = nn.EmbeddingBag(MARK_ROWS, 2 * _HASHED_WIDTH, mode="sum")
        self.roles = nn.Embedding(_ROLES, self.place_width)
        self.distances = nn.Parameter(torch.zeros(REACH, _EDGE_WIDTH))
        for table in (self.forms, self.marks, self.roles):
            nn.init.normal_(table.weight, std=0.2)
        self.to_token = Linear(input_width + 3 * _HASHED_WIDTH, token_width)
        self.token_norm = nn.LayerNorm(token_width)
        self.to_word = Linear(3 * token_width, width)
        self.context = BiRNN(width, width, depth=depth, dropout=dropout)
        self.to_place = Linear(2 * token_width + width, self.place_width)
        self.to_scores = Linear(self.place_width, scopes + 1)
        nn.init.constant_(self.to_scores.bias, -2.5)
        self.edge_query = Linear(self.place_width, _EDGE_WIDTH)
        self.edge_token = Linear(token_width, _EDGE_WIDTH)
        self.edge_word = Linear(width, _EDGE_WIDTH)
        self.to_edges = Linear(_EDGE_WIDTH, scopes + 1)
        self.token_width, self.dropout = token_width, dropout

    def forward(self, text: Text) -> States:
        tokens = by_block(self._read_tokens, text.vectors, text.forms, text.marks)
        words, keys = self._read_words(tokens, text.words, text.word_of, text.windows)
        read = partial(self._read_places, tokens, words)
        places = by_block(read, text.roles, text.place_tokens, text.place_words)
        return States(tokens, keys, places, self.to_scores(places).float())

    def read(self, text: Text) -> States:
        """`forward`, but the words of a long text are held a few windows at a time."""
        if text.words.shape[0] <= _BLOCK_WORDS:
            return self(text)
        tokens = by_block(self._read_tokens, text.vectors, text.forms, text.marks)
        keys = tokens.new_empty(len(tokens), _EDGE_WIDTH)
        places = tokens.new_empty(len(text.roles), self.place_width)
        for windows, own in blocks_of(as_array(text.windows), _BLOCK_WORDS):
            edges = text.word_of.new_tensor([own.start, own.stop])
            first, stop = torch.searchsorted(text.word_of, edges).tolist()
            part = tokens[first:stop], text.words[own] - first, text.word_of[first:stop] - own.start
            words, keys[first:stop] = self._read_words(*part, text.windows[windows])
            rows = (text.place_words >= own.start) & (text.place_words < own.stop)
            columns = text.roles[rows], text.place_tokens[rows], text.place_words[rows] - own.start
            places[rows] = by_block(partial(self._read_places, tokens, words), *columns).to(places)
        return States(tokens, keys, places, self.to_scores(places).float())

    def _read_tokens(self, vectors: Tensor, forms: Tensor, marks: Tensor) -> Tensor:
        forms = take(self.forms.weight, forms)
        if self.training:  # so that it learns what to do with unknown words
            forms = forms * (torch.rand_like(forms[:, :1]) >= self.dropout)
        parts = [self._drop(vectors), forms, bag_sums(self.marks.weight, marks)]
        return self.token_norm(self.to_token(torch.cat(parts, dim=1)))

    def _read_words(
        self, tokens: Tensor, edges: Tensor, word_of: Tensor, windows: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The words in context, and the tokens' keys."""
        sums = tokens.new_zeros(edges.shape[0], self.token_width).index_add_(0, word_of, tokens)
        inputs = self.to_word(torch.cat([take(tokens, edges).flatten(1), sums / 2], dim=1))
        words = torch.add(self.context(inputs, windows), inputs, alpha=1 / 4)
        return words, self.edge_token(tokens) + take(self.edge_word(words), word_of)

    def _read_places(
        self, tokens: Tensor, words: Tensor, roles: Tensor, own_tokens: Tensor, own_word: Tensor
    ) -> Tensor:
        parts = [take(tokens, own_tokens).flatten(1), take(words, own_word)]
        hidden = self.to_place(self._drop(torch.cat(parts, dim=1)))
        return hidden.add_(take(self.roles.weight, roles)).relu_()

    def read_edges(self, keys: Tensor, places: Tensor, windows: Tensor) -> Tensor:
        """(mentions, REACH, scopes + 1), for each mention's last REACH tokens, going backwards:
        that it starts there in each scope, and that the token is part of the entity's name.
        """

        def score(places: Tensor, windows: Tensor) -> Tensor:
            hidden = take(keys, windows) + self.edge_query(places).unsqueeze(1)
            return self.to_edges(hidden.add_(self.distances).relu_())

        return by_block(score, places, windows, rows=_BLOCK_MENTIONS).float()

    def _drop(self, inputs: Tensor) -> Tensor:
        return dropout(inputs, self.dropout, self.training)
