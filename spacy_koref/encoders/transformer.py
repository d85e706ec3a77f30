"""The large encoder: a pretrained transformer's layers, mixed and pooled into tokens."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, concatenate
from torch import Tensor, nn

from ..glue.encoder import encode_docs
from ..glue.model import Tok2Vec, get_shim
from ..glue.shim import Precision, TorchShim
from ..nn.sequences import as_index, dropout, gathered, take
from .transformer_base import describe_base, fetch_base, fingerprint, rebuild_base, require_extra
from .transformer_layers import TransformerLayers
from .transformer_pieces import PieceReader, Pieces

_OWN_WIDTH = 32
_HASH_ROWS = 4001
_PLACES = 64
_SAMPLE_WINDOWS = 16


@registry.architectures("spacy_koref.TransformerEncoder.v1")
def build_transformer_encoder(
    name: str = "klue/roberta-base",
    revision: str | None = None,
    width: int | None = 384,
    layers: list[int] = [-1],  # noqa: B006 - a config's default must be JSON
    trained_layers: int | None = None,
    train_embeddings: bool = False,
    learn_rate_scale: float = 0.025,
    window: int = 256,
    overlap: int = 32,
    dropout: float = 0.1,
    cache_megabytes: int = 2048,
    save_base: bool = True,
    precision: Precision = "auto",
    beside: Tok2Vec | None = None,
) -> Tok2Vec:
    """The output is `width` wide whatever the model, followed by the output of `beside`.

    With no `width`, the states are passed on as they are, and each task learns its own reading.
    docs/transformers.md explains each setting.
    """
    require_extra()
    if min(trained_layers or 0, overlap, learn_rate_scale) < 0:
        raise ValueError("trained_layers, overlap and learn_rate_scale cannot be negative.")
    if train_embeddings and trained_layers is not None:
        raise ValueError("train_embeddings needs every layer trained: set trained_layers to null.")
    make_layers = partial(
        TransformerLayers,
        layers=layers,
        trained_layers=trained_layers,
        train_embeddings=train_embeddings,
        cache_megabytes=cache_megabytes,
    )
    factory = partial(
        TransformerEncoder,
        fetch=partial(fetch_base, name, revision),
        make_layers=make_layers,
        width=width,
        window=window,
        overlap=overlap,
        dropout=dropout,
    )
    shim = TransformerShim(factory, precision, name, learn_rate_scale, save_base)
    encoder: Tok2Vec = Model(
        "transformer_encoder",
        partial(encode_docs, _encode),
        init=_initialize,
        dims={"nO": width},
        shims=[shim],
    )
    if beside is None:
        return encoder
    both: Any = concatenate(encoder, beside)
    return both


class TransformerEncoder(nn.Module):
    """A token is the mean of its pieces. Its own form, tag and place in its first piece are added,
    since morphemes often share a piece.
    """

    mean: Tensor
    scale: Tensor

    def __init__(
        self,
        *,
        fetch: Callable[[], tuple[Any, Any]],
        make_layers: Callable[[Any], TransformerLayers],
        width: int | None,
        window: int,
        overlap: int,
        dropout: float,
        base: dict[str, str] | None = None,
        **_: Any,
    ) -> None:
        super().__init__()
        model, tokenizer = rebuild_base(base) if base else fetch()
        # RoBERTa's first two positions are never used.
        longest = getattr(model.config, "max_position_embeddings", window + 2) - 2
        self.reader = PieceReader(tokenizer, window=min(window, longest), overlap=overlap)
        self.transformer = make_layers(model)
        shape = len(self.transformer.layers), model.config.hidden_size
        self.register_buffer("mean", torch.zeros(shape))
        self.register_buffer("scale", torch.ones(shape))
        self.mix = nn.Parameter(torch.zeros(shape[0], 1))
        self.hashes = nn.Embedding(_HASH_ROWS, _OWN_WIDTH)
        self.places = nn.Embedding(_PLACES, _OWN_WIDTH)
        nn.init.normal_(self.hashes.weight, std=0.3)
        own_width = shape[1] + 3 * _OWN_WIDTH
        self.output = nn.Identity() if width is None else nn.Linear(own_width, width)
        self.width = width or own_width
        self.dropout = dropout

    def standardize(self, pieces: Pieces) -> None:
        """A few dimensions of a transformer dwarf the rest, and dropout on them would be noise."""
        states = self.transformer(pieces.windows[:_SAMPLE_WINDOWS])
        variance, mean = torch.var_mean(states, dim=0, correction=0)
        self.mean.copy_(mean)
        self.scale.copy_(((variance + variance.mean(dim=1, keepdim=True)) / 2 + 1e-6).rsqrt())

    def forward(self, pieces: Pieces) -> Tensor:
        """One row for each token: (tokens, width)."""
        return gathered(map(self._encode, pieces.blocks()), len(pieces.counts))

    def _encode(self, pieces: Pieces) -> Tensor:
        weights = self.mix.softmax(dim=0) * self.scale
        states = self.transformer(pieces.windows)
        layers = zip(states.unbind(1), weights)
        mixed = sum((state * weight for state, weight in layers), -(self.mean * weights).sum(dim=0))
        tokens = as_index(np.repeat(np.arange(len(pieces.counts)), pieces.counts), mixed)
        pooled = mixed.new_zeros(len(pieces.counts), mixed.shape[1])
        pooled = pooled.index_add(0, tokens, take(mixed, pieces.rows))
        parts = [
            pooled / as_index(np.maximum(pieces.counts, 1)[:, None], mixed),
            self.hashes(as_index(pieces.hashes % _HASH_ROWS, mixed)).flatten(1),
            self.places(as_index(pieces.places % _PLACES, mixed)),
        ]
        return self.output(dropout(torch.cat(parts, dim=1), self.dropout, self.training)).float()


class TransformerShim(TorchShim):
    """Gives the pretrained weights a rate of their own, and can leave the frozen ones unsaved."""

    def __init__(
        self,
        factory: Callable[..., nn.Module],
        precision: Precision,
        name: str,
        learn_rate_scale: float,
        save_base: bool,
    ) -> None:
        super().__init__(factory, precision)
        self.name, self.learn_rate_scale, self.save_base = name, learn_rate_scale, save_base

    def _gains_from_kernels(self, device: str, is_train: bool) -> bool:
        """The frozen layers use them in training too, so that what is cached has one precision.
        bfloat16 comes first, since it also speeds up attention.
        """
        return super()._gains_from_kernels(device, False) and not self._gains_from_bfloat16(device)

    def _gains_from_bfloat16(self, device: str) -> bool:
        if device == "cuda":
            return torch.cuda.is_bf16_supported(including_emulation=False)
        return super()._gains_from_bfloat16(device)

    def _learn_rate_scale(self, name: str) -> float:
        return self.learn_rate_scale if name.startswith("transformer.") else 1.0

    def _frozen_names(self) -> set[str]:
        named = self.module.named_parameters(remove_duplicate=False)
        return {name for name, weights in named if not weights.requires_grad}

    def to_bytes(self) -> bytes:
        if self.is_built:
            model = self.module.transformer.model
            if self.save_base:
                self.cfg = {"base": describe_base(model, self.module.reader.tokenizer)}
            else:
                self.cfg = {"fingerprint": fingerprint(model)}
        return super().to_bytes()

    def _saved_state(self) -> dict[str, Tensor]:
        unsaved = set() if self.save_base else self._frozen_names()
        return {k: v for k, v in self.module.state_dict().items() if k not in unsaved}

    def _load_state(self, state: dict[str, Tensor]) -> None:
        if "fingerprint" in self.cfg:
            if self.cfg["fingerprint"] != fingerprint(self.module.transformer.model):
                raise ValueError(
                    f"This pipeline holds only its trained weights, and '{self.name}' is not the "
                    "base model that they were trained on. Check the encoder's name, revision, "
                    "layers and trained_layers."
                )
            own = self.module.state_dict()
            state = {name: own[name] for name in self._frozen_names()} | state
        self.module.load_state_dict(state)


def _initialize(model: Model, X: list[Doc] | None = None, Y: Any = None) -> None:
    shim = get_shim(model)
    shim.build()
    model.set_dim("nO", shim.module.width)
    if docs := [doc for doc in X or () if len(doc)]:
        with shim.running(is_train=False) as module:
            module.standardize(module.reader(docs))


def _encode(module: TransformerEncoder, docs: list[Doc]) -> Tensor:
    return module(module.reader(docs))
