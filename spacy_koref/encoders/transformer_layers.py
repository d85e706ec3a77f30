"""A transformer in two parts: frozen layers, whose output is cached, and trained ones."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..nn.precision import autocast
from ..nn.sequences import as_index, length_buckets, offsets_of, padded_rows, take
from ..nn.unpadded_bert import BERT_MODELS, run_unpadded

# Models that are embeddings and then `layer(hidden, mask)`, so that a pass can start at any layer.
SEPARABLE_MODELS = (*BERT_MODELS, "distilbert")
_BLOCK_ROWS = 4096  # bounds the memory of the layers' states
_HALF_LIMIT = torch.finfo(torch.float16).max


class StateCache:
    """Frozen states by window. It opens when training starts, and takes no more once it is full:
    an epoch reads every window, so evicting one would only make room for the next miss.
    """

    def __init__(self, megabytes: int) -> None:
        self.megabytes, self.size, self.is_open = megabytes, 0, False
        self.states: dict[bytes, Tensor] = {}

    def add(self, key: bytes, states: Tensor) -> None:
        if self.is_open and self.size + states.nbytes <= self.megabytes * 2**20:
            self.states[key] = states.to("cpu", copy=True)
            self.size += states.nbytes

    def __reduce__(self) -> tuple[Any, ...]:
        return StateCache, (self.megabytes,)


class TransformerLayers(nn.Module):
    """Gives the hidden states of `layers`, where 0 is the embeddings and -1 the top."""

    def __init__(
        self,
        model: Any,
        *,
        layers: Sequence[int],
        trained_layers: int | None,
        train_embeddings: bool,
        cache_megabytes: int,
    ) -> None:
        super().__init__()
        depth = model.config.num_hidden_layers
        if not layers or not all(-depth - 1 <= layer <= depth for layer in layers):
            raise ValueError(f"layers={list(layers)} does not fit a model of {depth} layers.")
        self.model = model
        self.layers = sorted({layer % (depth + 1) for layer in layers})
        self.is_separable = model.config.model_type in SEPARABLE_MODELS
        if getattr(model, "pooler", None) is not None:
            model.pooler = None  # unused, and random where the checkpoint has none
        top = self.layers[-1]
        self.frozen = 0 if trained_layers is None else max(top - trained_layers, 0)
        self.is_frozen = self.frozen == top and not train_embeddings
        model.requires_grad_(trained_layers is None)
        model.get_input_embeddings().requires_grad_(train_embeddings)
        if self.is_separable:
            del self._stack()[top:]
        if trained_layers:
            self._stack()[self.frozen : top].requires_grad_(True)
        self.is_cached = self.is_frozen or (self.is_separable and trained_layers is not None)
        self.cache = StateCache(cache_megabytes)

    def _stack(self) -> nn.ModuleList:
        for name, module in self.model.named_modules():
            if isinstance(module, nn.ModuleList) and name.split(".")[-1] in ("layer", "layers"):
                return module
        raise ValueError(
            f"Cannot find the layers of a {self.model.config.model_type} model: "
            "set trained_layers to 0 or null."
        )

    def train(self, mode: bool = True) -> "TransformerLayers":
        """What is cached has no dropout."""
        super().train(mode)
        if self.is_cached:
            self.cache.is_open |= mode
            self.model.eval()
            if not self.is_frozen:
                self._stack()[self.frozen :].train(mode)
        return self

    def forward(self, windows: list[np.ndarray]) -> Tensor:
        """(rows, layers, width), for the windows laid end to end."""
        if not self.is_cached:
            return self._from_ids(windows, self.layers)
        lower = [layer for layer in self.layers if layer <= self.frozen]
        frozen = self._frozen_states(windows, sorted({*lower, self.frozen}))
        if self.is_frozen:
            return frozen
        trained = self._stack()[self.frozen :]

        def wanted(states: list[Tensor]) -> list[Tensor]:
            return [states[layer - self.frozen] for layer in self.layers[len(lower) :]]

        if self.training and self._can_skip_padding():
            states = run_unpadded(trained, frozen[:, -1], [len(ids) for ids in windows])
            upper = torch.stack(wanted(states), dim=1).float()
        else:
            upper = _in_buckets(lambda *own: wanted(_climb(trained, *own)), frozen[:, -1], windows)
        return torch.cat([frozen[:, : len(lower)], upper], dim=1)

    def _frozen_states(self, windows: list[np.ndarray], layers: list[int]) -> Tensor:
        """Rounded to 16 bits whether cached or not, so that the cache changes no result."""
        keys = [window.tobytes() for window in windows]
        missing = {key: ids for key, ids in zip(keys, windows) if key not in self.cache.states}
        fresh: dict[bytes, Tensor] = {}
        if missing:
            with torch.no_grad():
                read = self._unpadded if self._can_skip_padding() else self._from_ids
                states = read(list(missing.values()), layers)
            states = states.clamp(-_HALF_LIMIT, _HALF_LIMIT).half()
            fresh = dict(zip(missing, states.split([len(ids) for ids in missing.values()])))
            for key, window_states in fresh.items():
                self.cache.add(key, window_states)
        device = self.model.device
        found = [fresh[key] if key in fresh else self.cache.states[key].to(device) for key in keys]
        with autocast(device, to_bfloat16=False):  # it refuses the other 16-bit type
            return torch.cat(found).float()

    def _can_skip_padding(self) -> bool:
        config = self.model.config
        is_plain = getattr(config, "position_embedding_type", "absolute") == "absolute"
        return self.model.device.type == "cpu" and config.model_type in BERT_MODELS and is_plain

    def _unpadded(self, windows: list[np.ndarray], layers: list[int]) -> Tensor:
        block_of = offsets_of(np.array([len(ids) for ids in windows])) // _BLOCK_ROWS
        outputs = []
        for block in np.unique(block_of):
            own = [torch.as_tensor(windows[i]) for i in np.flatnonzero(block_of == block)]
            hidden = torch.cat([self._embed(ids[None])[0] for ids in own]).float()
            states = run_unpadded(self._stack()[: layers[-1]], hidden, [len(ids) for ids in own])
            outputs.append(torch.stack([states[layer] for layer in layers], dim=1))
        return torch.cat(outputs)

    def _embed(self, ids: Tensor) -> Tensor:
        hidden = self.model.embeddings(input_ids=ids)
        has_projection = hasattr(self.model, "embeddings_project")
        return self.model.embeddings_project(hidden) if has_projection else hidden

    def _from_ids(self, windows: list[np.ndarray], layers: list[int]) -> Tensor:
        def run(ids: Tensor, mask: Tensor) -> list[Tensor]:
            ids = ids.masked_fill(~mask, self.model.config.pad_token_id or 0)
            if self.is_separable:
                states = _climb(self._stack()[: layers[-1]], self._embed(ids), mask)
            else:
                inputs = {"input_ids": ids, "attention_mask": mask.long()}
                states = self.model(**inputs, output_hidden_states=True).hidden_states
            return [states[layer] for layer in layers]

        ids = torch.as_tensor(np.concatenate(windows), device=self.model.device)
        return _in_buckets(run, ids, windows)


def _climb(stack: nn.ModuleList, hidden: Tensor, mask: Tensor) -> list[Tensor]:
    """The input, and the output of each layer."""
    bias = torch.where(mask, 0.0, -torch.inf)[:, None, None]
    states = [hidden]
    for layer in stack:
        output = layer(states[-1], bias)
        states.append(output[0] if isinstance(output, tuple) else output)
    return states


def _in_buckets(
    run: Callable[[Tensor, Tensor], list[Tensor]], inputs: Tensor, windows: list[np.ndarray]
) -> Tensor:
    """Apply `run(padded inputs, mask)` to windows of like length, and undo the padding."""
    lengths = np.array([len(window) for window in windows])
    starts, outputs, order = offsets_of(lengths), [], []
    for bucket in length_buckets(lengths, budget=2048, slack=96):
        rows, mask = padded_rows(starts[bucket], lengths[bucket])
        states = torch.stack(run(take(inputs, rows), as_index(mask, inputs)), dim=2)
        outputs.append(take(states.flatten(0, 1), np.flatnonzero(mask)).float())
        order.append(rows[mask])
    return take(torch.cat(outputs), np.argsort(np.concatenate(order)))
