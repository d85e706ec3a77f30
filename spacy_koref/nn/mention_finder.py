"""The layers that read a whole document, and find its mentions by their last tokens."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .linear import Linear
from .recurrent import BiRNN
from .sequences import as_array, bag_sums, blocks_of, by_block, dropout, gathered_tables, take

REACH = 20  # the most tokens in a mention
FORM_ROWS, MARK_ROWS = 16381, 2003
_HASHED_WIDTH = 32
_EDGE_WIDTH = 48
_ROLES = 5
_BLOCK_WORDS, _BLOCK_MENTIONS = 4800, 512


class Text(NamedTuple):
    """Documents laid end to end."""

    vectors: Tensor  # (tokens, input_width)
    forms: Tensor  # (tokens,) below FORM_ROWS
    marks: Tensor  # (tokens, kinds) below MARK_ROWS
    words: Tensor  # (words, 2): the first and the last token
    word_of: Tensor  # (tokens,)
    windows: Tensor  # how many words each pass of the BiLSTM reads

    def blocks(self) -> Iterator["Text"]:
        """Runs of whole windows, so that memory does not grow with a document's length."""
        for windows, words in blocks_of(as_array(self.windows), _BLOCK_WORDS):
            edges = self.word_of.new_tensor([words.start, words.stop])
            first, stop = torch.searchsorted(self.word_of, edges).tolist()
            vectors, forms, marks, word_of = (
                each[first:stop] for each in (self.vectors, self.forms, self.marks, self.word_of)
            )
            own = self.words[words] - first, word_of - words.start, self.windows[windows]
            yield Text(vectors, forms, marks, *own)


class States(NamedTuple):
    tokens: Tensor  # (tokens, token_width)
    words: Tensor  # (words, width)
    keys: Tensor  # (tokens, width): as the first token of a mention


class MentionFinder(nn.Module):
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

    def read(self, text: Text) -> States:
        """`forward`, a block at a time."""
        tokens, words = text.vectors.shape[0], text.words.shape[0]
        if words <= _BLOCK_WORDS:
            return self(text)
        return States(*gathered_tables(map(self, text.blocks()), (tokens, words, tokens)))

    def forward(self, text: Text) -> States:
        tokens = by_block(self._read_tokens, text.vectors, text.forms, text.marks)
        sums = tokens.new_zeros(text.words.shape[0], self.token_width)
        sums = sums.index_add_(0, text.word_of, tokens) / 2
        edges = take(tokens, text.words).flatten(1)
        inputs = self.to_word(torch.cat([edges, sums], dim=1))
        words = torch.add(self.context(inputs, text.windows), inputs, alpha=1 / 4)
        keys = self.edge_token(tokens) + take(self.edge_word(words), text.word_of)
        return States(tokens, words, keys)

    def _read_tokens(self, vectors: Tensor, forms: Tensor, marks: Tensor) -> Tensor:
        forms = take(self.forms.weight, forms)
        if self.training:  # so that it learns what to do with unknown words
            forms = forms * (torch.rand_like(forms[:, :1]) >= self.dropout)
        parts = [self._drop(vectors), forms, bag_sums(self.marks.weight, marks)]
        return self.token_norm(self.to_token(torch.cat(parts, dim=1)))

    def read_places(
        self, states: States, roles: Tensor, tokens: Tensor, words: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Each place's vector and scores, from its last token and one other, and its last word."""

        def read(roles: Tensor, tokens: Tensor, words: Tensor) -> Tensor:
            parts = [take(states.tokens, tokens).flatten(1), take(states.words, words)]
            hidden = self.to_place(self._drop(torch.cat(parts, dim=1)))
            return hidden.add_(take(self.roles.weight, roles)).relu_()

        places = by_block(read, roles, tokens, words)
        return places, self.to_scores(places).float()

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
