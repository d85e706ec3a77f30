"""The multi-task pointer network of Park and Lee (2016)."""

from functools import partial
from typing import Literal, NamedTuple

import numpy as np
import torch
from spacy.util import registry
from torch import Tensor, nn

from ..glue.model import TaskModel, Tok2Vec, task_model
from ..glue.shim import Precision
from ..nn.linear import Linear
from ..nn.recurrent import BiRNN
from ..nn.sequences import as_index, dropout, expanded, offsets_of, padded_rows, take
from .layout import Words
from .network import ArcNetwork

Position = Literal["Dp0", "Dp1"]
Score = Literal["concat", "concat2", "concat3"]


@registry.architectures("spacy_koref.PointerParser.v1")
def build_pointer_parser(
    tok2vec: Tok2Vec,
    position: Position = "Dp1",
    score: Score = "concat2",
    width: int = 256,
    attention_width: int = 128,
    dropout: float = 0.25,
    precision: Precision = "auto",
) -> TaskModel:
    factory = partial(
        PointerParser,
        position=position,
        score=score,
        width=width,
        attention_width=attention_width,
        dropout=dropout,
    )
    return task_model("pointer_parser", tok2vec, factory, precision)


class WordStates(NamedTuple):
    """(words, width) each."""

    decoded: Tensor  # the decoder's state
    visited: Tensor  # the encoder's, where the word stands
    ends: Tensor  # the encoder's at the </s> of the word's sentence


class PointerParser(ArcNetwork[WordStates]):
    """A BiGRU reads morphemes with <sp> between words and </s> at the end. A GRU decoder then
    visits each word, at its first morpheme (Dp0) or its last that is no symbol (Dp1), and points
    at its head, or at </s> for the root.

    A candidate is scored with the decoder's state (concat); also with the visited word's encoder
    state (concat2); or also with the candidate that the word before pointed at (concat3).
    """

    bucket_words = 512

    def __init__(
        self,
        *,
        input_width: int,
        labels: int,
        head_final: bool,
        position: Position,
        score: Score,
        width: int,
        attention_width: int,
        dropout: float,
    ) -> None:
        super().__init__(head_final=head_final)
        self.space_and_end = nn.Parameter(torch.randn(2, input_width) * 0.1)
        self.encoder = BiRNN(input_width, width, dropout=dropout, cell=nn.GRU)
        self.decoder = nn.GRU(width, width, batch_first=True)
        query_width = width if score == "concat" else 2 * width
        self.query = Linear(2 * width if score == "concat2" else width, attention_width)
        self.context = Linear(width, attention_width, bias=False) if score == "concat3" else None
        self.key = Linear(width, attention_width, bias=False)
        self.energy = Linear(attention_width, 1, bias=False)
        self.label_hidden = Linear(query_width + width, width)
        self.label_output = Linear(width, labels)
        self.position, self.score, self.dropout = position, score, dropout

    def encode(self, tokens: Tensor, words: Words) -> WordStates:
        sizes = words.ends - words.starts + 1  # a word's morphemes and the symbol after it
        begins, last_words = offsets_of(sizes), np.cumsum(words.lengths) - 1
        symbols = begins + sizes - 1
        source = expanded(words.starts, sizes)
        source[symbols] = len(tokens)
        source[symbols[last_words]] = len(tokens) + 1
        lengths = np.diff(symbols[last_words], prepend=-1)
        encoded = self.encoder(take(torch.cat([tokens, self.space_and_end]), source), lengths)
        encoded = dropout(encoded, self.dropout, self.training)
        inside = words.last_letters - words.starts if self.position == "Dp1" else 0
        visited = take(encoded, begins + inside)
        rows, mask = padded_rows(offsets_of(words.lengths), words.lengths)
        decoded = self.decoder(take(visited, rows))[0][as_index(mask, tokens)]
        ends = take(encoded, np.repeat(symbols[last_words], words.lengths))
        return WordStates(dropout(decoded, self.dropout, self.training), visited, ends)

    def score_arcs(self, states: WordStates, rows: np.ndarray) -> Tensor:
        decoded, visited, ends = (take(state, rows) for state in states)
        queries = self.query(
            torch.cat([decoded, visited], 2) if self.score == "concat2" else decoded
        )
        is_self = torch.eye(rows.shape[1], dtype=torch.bool, device=queries.device)
        keys = torch.where(is_self[:, :, None], self.key(ends)[:, None], self.key(visited)[:, None])
        if self.context is None:
            return self.energy((queries[:, :, None] + keys).tanh()).squeeze(3)
        padding = as_index(np.diff(rows, prepend=-1) == 0, queries)
        sentences = torch.arange(len(rows), device=queries.device)
        context, scores = ends[:, 0], []
        for step, (query, candidates) in enumerate(zip(queries.unbind(1), keys.unbind(1))):
            hidden = (query + self.context(context))[:, None] + candidates
            scores.append(self.energy(hidden.tanh()).squeeze(2))
            chosen = scores[-1].masked_fill(padding, -torch.inf).argmax(dim=1)
            context = torch.where((chosen == step)[:, None], ends[:, 0], visited[sentences, chosen])
        return torch.stack(scores, dim=1)

    def score_labels(self, states: WordStates, heads: np.ndarray) -> Tensor:
        """Hard attention: the context is the state of the chosen head."""
        decoded, visited = states.decoded, states.visited
        seen = [decoded] if self.score == "concat" else [decoded, visited]
        hidden = self.label_hidden(torch.cat([*seen, take(visited, heads)], dim=1)).relu()
        return self.label_output(dropout(hidden, self.dropout, self.training))
