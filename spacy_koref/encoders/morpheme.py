"""The small encoder: morphemes, tags, syllables and Kiwi's vectors under a BiLSTM."""

from functools import partial
from typing import Any, NamedTuple

import torch
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from torch import Tensor, nn

from ..glue.encoder import encode_docs
from ..glue.model import Tok2Vec, get_shim
from ..glue.shim import Precision, TorchShim
from ..korean.tokens.vectors import VECTOR_WIDTH, morpheme_vectors
from ..nn.linear import Linear
from ..nn.network import Network
from ..nn.packed_table import PackedTable
from ..nn.recurrent import BiRNN
from ..nn.sequences import as_index, bag_sums, dropout, gathered, take
from .features import TokenFeatures, extract_features

_HASHED_WIDTH = 64
_GRAMMAR_ROWS = 2003


@registry.architectures("spacy_koref.MorphemeEncoder.v1")
def build_morpheme_encoder(
    width: int = 320,
    depth: int = 2,
    embed_width: int = 192,
    hash_rows: int = 10007,
    vector_rows: int = 75000,
    passed_width: int = 0,
    dropout: float = 0.25,
    word_dropout: float = 0.25,
    precision: Precision = "auto",
) -> Tok2Vec:
    """The output is `width` wide. Its last `passed_width` columns are the token's Kiwi vector,
    so that a component trained later on the frozen encoder still sees what words mean.
    """
    if not 0 <= passed_width <= min(VECTOR_WIDTH, width - 2) or depth < 1:
        raise ValueError("passed_width must be below width and at most 256, and depth above 0.")
    factory = partial(
        MorphemeEncoder,
        width=width - passed_width,
        depth=depth,
        embed_width=embed_width,
        hash_rows=hash_rows,
        passed_width=passed_width,
        dropout=dropout,
        word_dropout=word_dropout,
    )
    return Model(
        "morpheme_encoder",
        partial(encode_docs, _encode),
        init=partial(_initialize, vector_rows),
        dims={"nO": width},
        shims=[TorchShim(factory, precision)],
    )


class Tokens(NamedTuple):
    """`TokenFeatures` as rows of the encoder's tables."""

    pretrained: Tensor
    is_pretrained: Tensor
    forms: Tensor
    syllables: Tensor
    grammar: Tensor
    kinds: Tensor
    spacing: Tensor
    sentence_lengths: Tensor


class MorphemeEncoder(Network):
    def __init__(
        self,
        *,
        vector_count: int,
        width: int,
        depth: int,
        embed_width: int,
        hash_rows: int,
        passed_width: int,
        dropout: float,
        word_dropout: float,
    ) -> None:
        super().__init__()
        self.pretrained = PackedTable(vector_count, VECTOR_WIDTH)
        self.forms = nn.EmbeddingBag(hash_rows, _HASHED_WIDTH, mode="sum")
        self.syllables = nn.EmbeddingBag(hash_rows, _HASHED_WIDTH, mode="sum", padding_idx=0)
        self.grammar = nn.EmbeddingBag(_GRAMMAR_ROWS, _HASHED_WIDTH, mode="sum")
        self.spacing = nn.Embedding(4, embed_width)
        for table in (self.forms, self.syllables, self.grammar, self.spacing):
            nn.init.normal_(table.weight, std=0.1)
        self.mix = Linear(VECTOR_WIDTH + 3 * _HASHED_WIDTH, embed_width)
        self.norm = nn.LayerNorm(embed_width)
        self.context = BiRNN(embed_width, width, depth=depth, dropout=dropout)
        self.passed_width = passed_width
        self.dropout = dropout
        self.word_dropout = word_dropout

    def number(self, features: TokenFeatures) -> Tokens:
        rows, syllables = self.forms.num_embeddings, features.syllables
        arrays = (
            *self.pretrained.find(features.vector_keys),
            features.forms % rows,
            (syllables % (rows - 1) + 1) * (syllables > 0),
            features.grammar % _GRAMMAR_ROWS,
            features.kinds,
            features.spacing,
            features.sentence_lengths,
        )
        like = self.norm.weight
        return Tokens(*(as_index(array, like) for array in arrays))

    def forward(self, tokens: Tokens) -> Tensor:
        """One row for each token: (tokens, width + passed_width)."""
        pretrained = self.pretrained(tokens.pretrained, tokens.is_pretrained)
        parts = [
            self._drop_rows(pretrained, self.word_dropout / 4),
            self._drop_rows(bag_sums(self.forms.weight, tokens.forms), self.word_dropout),
            bag_sums(self.syllables.weight, tokens.syllables, padding=0),
            bag_sums(self.grammar.weight, tokens.grammar),
        ]
        kinds = self.mix(dropout(torch.cat(parts, dim=1), self.dropout / 2, self.training))
        inputs = take(self.norm(kinds), tokens.kinds)
        inputs += take(self.spacing.weight, tokens.spacing)
        encoded = self.context(inputs, tokens.sentence_lengths).float()
        passed = take(pretrained[:, : self.passed_width] / 2, tokens.kinds)
        return torch.cat([encoded, passed], dim=1)

    def _drop_rows(self, table: Tensor, rate: float) -> Tensor:
        """Hide whole words, so that the model learns what to do with unknown ones."""
        if not self.training:
            return table
        return table * (torch.rand(len(table), 1, device=table.device) >= rate)


def _initialize(rows: int, model: Model, X: Any = None, Y: Any = None) -> None:
    shim = get_shim(model)
    if rows:
        keys, vectors = morpheme_vectors(rows)
        shim.build(vector_count=len(keys))
        shim.module.pretrained.fill(keys, vectors)
    else:
        shim.build(vector_count=0)


def _encode(module: MorphemeEncoder, docs: list[Doc]) -> Tensor:
    features = extract_features(docs)
    blocks = (module(module.number(block)) for block in features.blocks())
    return gathered(blocks, len(features.kinds))
