"""A torch module inside a thinc model: built from saved settings, stored without pickle."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, Literal

import numpy as np
import srsly
import torch
from thinc.api import Optimizer, Shim, get_torch_default_device, torch2xp, xp2torch

from ..nn import compiled, onednn
from ..nn.precision import autocast
from ..nn.prepared import forget_prepared
from ..nn.recurrent import flatten_recurrent

FORMAT_VERSION = 1
_IMPORTING_PROCESS = os.getpid()
Precision = Literal["auto", "float32", "bfloat16"]


class NotTrainedError(ValueError):
    """A component was used before it had weights."""


class TorchShim(Shim):
    """Holds the module that `factory(**sizes)` makes. `sizes` is plain data, and is saved."""

    def __init__(self, factory: Callable[..., torch.nn.Module], precision: Precision) -> None:
        super().__init__(None)
        self.factory = factory
        self.precision = precision
        self._any_weight = torch.empty(0)  # tells the device, without a walk through the layers

    @property
    def is_built(self) -> bool:
        return self._model is not None

    @property
    def module(self) -> Any:
        if self._model is None:
            raise NotTrainedError(
                "This component has no weights yet. Train it, call nlp.initialize(), "
                "or source it from a trained pipeline."
            )
        return self._model

    @property
    def device(self) -> torch.device:
        return self._any_weight.device

    def copy(self) -> "TorchShim":
        copied = super().copy()
        # The optimizer knows weights by this id: a copy's averages must not reach the original.
        copied.id = Shim(None).id
        if copied.is_built:
            flatten_recurrent(copied.module)
        return copied

    def build(self, **sizes: Any) -> None:
        self.cfg = sizes
        self._model = self.factory(**sizes).to(get_torch_default_device()).eval()
        self._any_weight = next(self._model.parameters())

    @contextmanager
    def running(self, *, is_train: bool) -> Iterator[Any]:
        """The module, in the right mode and precision for one forward pass."""
        module, device = self.module, self.device.type
        if os.getpid() != _IMPORTING_PROCESS and torch.get_num_threads() > 1:
            torch.set_num_threads(1)  # OpenMP's threads do not survive the fork of `n_process`
        if module.training != is_train:
            module.train(is_train)
        is_auto = self.precision == "auto"
        is_compiled = is_auto and self._gains_from_kernels(device, is_train)
        automatic = is_auto and not is_compiled and self._gains_from_bfloat16(device)
        reduced = automatic or (self.precision == "bfloat16" and not _lacks_bfloat16(device))
        mode = torch.enable_grad() if is_train else torch.inference_mode()
        with mode, autocast(self.device, to_bfloat16=reduced), compiled.chosen(is_compiled):
            yield module

    def _gains_from_kernels(self, device: str, is_train: bool) -> bool:
        return not is_train and device == "cpu" and compiled.is_available()

    def _gains_from_bfloat16(self, device: str) -> bool:
        return device == "cpu" and _has_fast_bfloat16()

    def _learn_rate_scale(self, name: str) -> float:
        return 1.0

    def _saved_state(self) -> dict[str, torch.Tensor]:
        return self._model.state_dict()

    def _load_state(self, state: dict[str, torch.Tensor]) -> None:
        self._model.load_state_dict(state)

    def finish_update(self, optimizer: Optimizer) -> None:
        for name, parameter in self.module.named_parameters():
            if parameter.grad is not None:
                arrays: list[Any] = [torch2xp(parameter.data), torch2xp(parameter.grad)]
                scale = self._learn_rate_scale(name)
                weights, _ = optimizer((self.id, name), *arrays, lr_scale=scale)
                parameter.data = xp2torch(weights, device=parameter.device)
                parameter.grad = None
        forget_prepared(self.module)  # thinc wrote in place, unseen by torch
        flatten_recurrent(self.module)

    @contextmanager
    def use_params(self, params: dict[Any, Any]) -> Iterator[None]:
        """Swap in the optimizer's averages, so that `use_averages` reaches torch weights."""
        named = self._model.named_parameters() if self.is_built else ()
        swapped = [
            (p, p.data, params[self.id, name]) for name, p in named if (self.id, name) in params
        ]
        for parameter, _, average in swapped:
            parameter.data = xp2torch(average, device=parameter.device)
        if swapped:
            flatten_recurrent(self.module)
        try:
            yield
        finally:
            for parameter, original, _ in swapped:
                parameter.data = original

    def to_device(self, device_type: str, device_id: int) -> None:
        """thinc says "gpu" for whichever kind the machine has."""
        if self.is_built:
            # torch reads a bare number as that device of its accelerator.
            self._model.to(torch.device(device_id if device_type == "gpu" else device_type))
            self._any_weight = next(self._model.parameters())

    def round_to_half(self) -> None:
        """Round the trained weights to 16 bits, which halves what is saved."""
        for parameter in self.module.parameters():
            if parameter.requires_grad:  # a frozen base must stay the one that can be fetched
                parameter.data = parameter.data.half().float()

    def to_bytes(self) -> bytes:
        state = self._saved_state() if self.is_built else None
        weights = None if state is None else {name: _pack(t) for name, t in state.items()}
        return srsly.msgpack_dumps(
            {"format": FORMAT_VERSION, "sizes": self.cfg, "weights": weights}
        )

    def from_bytes(self, data: bytes) -> "TorchShim":
        saved = srsly.msgpack_loads(data)
        if saved["format"] > FORMAT_VERSION:
            raise ValueError("These weights were saved by a newer spacy_koref: please upgrade.")
        if saved["weights"] is not None:
            self.build(**saved["sizes"])
            self._load_state({k: _unpack(*v) for k, v in saved["weights"].items()})
        return self


def _pack(tensor: torch.Tensor) -> tuple[str, list[int], bytes]:
    tensor = tensor.cpu()
    if tensor.dtype == torch.float32 and torch.equal(tensor, tensor.half().float()):
        tensor = tensor.half()
    array = tensor.numpy()
    return array.dtype.str, list(array.shape), array.tobytes()


def _unpack(dtype: str, shape: list[int], data: bytes) -> torch.Tensor:
    return torch.from_numpy(np.frombuffer(data, dtype=dtype).reshape(shape).copy())


def _lacks_bfloat16(device: str) -> bool:
    """torch would hand an LSTM to oneDNN all the same, which refuses it."""
    return device == "cpu" and onednn.is_available(False) and not onednn.is_available(True)


@cache
def _has_fast_bfloat16() -> bool:
    """Without AMX, Intel's bfloat16 products are slower than its float32 ones. AMD's are faster."""
    capabilities = torch.cpu.get_capabilities()
    is_intel = "Intel" in capabilities.get("cpu_name", "")
    return bool(capabilities.get("amx_bf16") or (capabilities.get("avx512_bf16") and not is_intel))
