"""The layers that read a whole document, and find its mentions by their last tokens."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import relu

from .linear import Linear
from .recurrent import BiRNN
from .sequences import blocks_of, by_block, dropout, gathered_tables

REACH = 20  # the most tokens in a mention
_FORM_ROWS, _MARK_ROWS, _HASHED_WIDTH = 16381, 2003, 32
_EDGE_WIDTH = 48
_ROLES = 5
_BLOCK_WORDS, _BLOCK_MENTIONS = 4800, 512
_IMPOSSIBLE = -1e4


class Text(NamedTuple):
    """Documents laid end to end."""

    vectors: Tensor  # (tokens, input_width)
    forms: Tensor  # (tokens,) hashes
    marks: Tensor  # (tokens, kinds) hashes
    words: Tensor  # (words, 2): the first and the last token
    word_of: Tensor  # (tokens,)
    windows: np.ndarray  # how many words each pass of the BiLSTM reads

    def blocks(self) -> Iterator["Text"]:
        """Runs of whole windows, so that memory does not grow with a document's length."""
        for windows, words in blocks_of(self.windows, _BLOCK_WORDS):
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
    word_of: Tensor


class Edges(NamedTuple):
    """Scores of the REACH tokens up to each mention's last, going backwards."""

    starts: Tensor  # (mentions, REACH, scopes): that the mention starts there
    names: Tensor  # (mentions, REACH): that the token is part of the entity's name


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
        self.forms = nn.Embedding(_FORM_ROWS, _HASHED_WIDTH)
        self.marks = nn.EmbeddingBag(_MARK_ROWS, 2 * _HASHED_WIDTH, mode="sum")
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
        if len(text.words) <= _BLOCK_WORDS:
            return self._read(text)
        blocks = (self._read(block)[:2] for block in text.blocks())
        tokens, words = gathered_tables(blocks, (len(text.vectors), len(text.words)))
        return States(tokens, words, text.word_of)

    def _read_tokens(self, vectors: Tensor, forms: Tensor, marks: Tensor) -> Tensor:
        forms = self.forms(forms % _FORM_ROWS)
        if self.training:  # so that it learns what to do with unknown words
            forms = forms * (torch.rand_like(forms[:, :1]) >= self.dropout)
        parts = [self._drop(vectors), forms, self.marks(marks % _MARK_ROWS)]
        inputs = torch.cat([part.to(vectors.dtype) for part in parts], dim=1)
        return self.token_norm(self.to_token(inputs))

    def _read(self, text: Text) -> States:
        tokens = by_block(self._read_tokens, text.vectors, text.forms, text.marks)
        sums = tokens.new_zeros(len(text.words), self.token_width)
        sums = sums.index_add(0, text.word_of, tokens) / 2
        edges = tokens.index_select(0, text.words.flatten()).view(len(sums), -1)
        words = self.to_word(torch.cat([edges, sums], dim=1))
        return States(tokens, self.context(words, text.windows) + words / 4, text.word_of)

    def read_places(
        self, states: States, roles: Tensor, last: Tensor, other: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Each place's vector and scores, from its `last` token and one `other`."""

        def read(roles: Tensor, last: Tensor, other: Tensor) -> Tensor:
            parts = [
                states.tokens.index_select(0, last),
                states.tokens.index_select(0, other),
                states.words.index_select(0, states.word_of[last]),
            ]
            hidden = self.to_place(self._drop(torch.cat(parts, dim=1)))
            return relu(hidden + self.roles(roles)).to(hidden.dtype)

        places = by_block(read, roles, last, other)
        return places, self.to_scores(places).float()

    def read_edges(
        self, states: States, places: Tensor, last: Tensor, earliest: Tensor, latest: Tensor
    ) -> Edges:
        """A mention starts between the tokens `earliest` and `latest`."""
        words = self.edge_word(states.words).index_select(0, states.word_of)
        keys = self.edge_token(states.tokens) + words
        window = last[:, None] - torch.arange(REACH, device=last.device)

        def score(places: Tensor, window: Tensor) -> Tensor:
            seen = keys.index_select(0, window.clamp(min=0).flatten()).view(-1, REACH, _EDGE_WIDTH)
            return self.to_edges(relu(seen + self.edge_query(places)[:, None] + self.distances))

        scores = by_block(score, places, window, rows=_BLOCK_MENTIONS)
        is_outside = (window < earliest[:, None]) | (window > latest[:, None])
        starts = scores[:, :, :-1].float().masked_fill(is_outside[:, :, None], _IMPOSSIBLE)
        return Edges(starts, scores[:, :, -1].float())

    def _drop(self, inputs: Tensor) -> Tensor:
        return dropout(inputs, self.dropout, self.training)
