"""Prediction on a CPU by the kernels of kernels/, which installing compiles where it can.

Products are in 16-bit integers, with a scale for each row, so no result depends on the batch.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from .prepared import kept_weights

try:
    _kernels: Any = import_module("._kernels", __package__)
except ImportError:  # not compiled, or not for this processor
    _kernels = None

_is_chosen = ContextVar("predicts_by_kernels", default=False)


def is_chosen() -> bool:
    return _is_chosen.get() and not torch.is_grad_enabled()


def is_available() -> bool:
    return _kernels is not None


@contextmanager
def chosen(is_wanted: bool = True) -> Iterator[None]:
    """Goes around a pass on the CPU in float32. The kernels serve where it needs no gradient."""
    token = _is_chosen.set(is_wanted)
    try:
        yield
    finally:
        _is_chosen.reset(token)


def linear(layer: nn.Linear, inputs: Tensor) -> Tensor:
    rows, width = _rows(inputs), layer.out_features
    outputs = np.empty((*rows.shape[:-1], width), np.float32)
    tables = rows.reshape(-1, layer.in_features), outputs.reshape(-1, width)
    _kernels.linear(*tables, kept_weights(layer, _pack), torch.get_num_threads())
    return torch.from_numpy(outputs)


def bilstm(forward: Any, backward: Any, inputs: Tensor, lengths: np.ndarray) -> Tensor:
    """Two LSTMs of one layer, side by side, over sequences laid end to end."""
    rows = _rows(inputs)
    outputs = np.empty((len(rows), 2 * forward.hidden_size), np.float32)
    packed = kept_weights(forward, _pack_lstm), kept_weights(backward, _pack_lstm)
    _kernels.bilstm(rows, outputs, _numbers(lengths), *packed, torch.get_num_threads())
    return torch.from_numpy(outputs)


def sum_rows(
    table: Tensor, rows: np.ndarray, lengths: np.ndarray, padding: int | None = None
) -> Tensor:
    """For each length, the sum of the table's next so many `rows`, but for the row `padding`."""
    outputs = np.empty((len(lengths), table.shape[1]), np.float32)
    skipped = -1 if padding is None else padding
    _kernels.sum_rows(_rows(table), outputs, _numbers(rows), _numbers(lengths), skipped)
    return torch.from_numpy(outputs)


def viterbi(emissions: Tensor, lengths: np.ndarray, moves: Tensor) -> np.ndarray:
    """The best tag for each row. The last tag of `moves` is the boundary."""
    tags = np.empty(emissions.shape[0], np.int64)
    _kernels.viterbi(emissions.numpy().copy(), tags, _numbers(lengths), _rows(moves))
    return tags


def _rows(table: Tensor) -> np.ndarray:
    """A slice of columns is not copied."""
    rows = table.numpy()
    return rows if rows.strides[-1] == rows.itemsize else rows.copy()


def _numbers(array: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(array, np.int64)


def _pack(weights: Tensor, bias: Tensor | None = None) -> list[np.ndarray]:
    """As `Matrix` in kernels.h: the weights, and then the scales above the bias."""
    panel = _kernels.PANEL
    spare = -len(weights) % panel
    scales = weights.norm(dim=1).clamp(min=1e-15) / _kernels.ROW_LENGTH
    whole = pad((weights / scales[:, None]).round().short(), (0, weights.shape[1] % 2, 0, spare))
    panels = whole.view(len(whole) // panel, panel, -1, 2).transpose(1, 2).flatten(2)
    columns = torch.stack([scales, torch.zeros_like(scales) if bias is None else bias])
    return [panels.contiguous().numpy(), pad(columns, (0, spare)).numpy()]


def _pack_lstm(weights: Tensor, recurrent: Tensor, bias: Tensor, other: Tensor) -> list[np.ndarray]:
    """Each gate is padded to whole panels."""
    width = recurrent.shape[1]

    def by_gate(table: Tensor) -> Tensor:
        return pad(table.view(4, width, -1), (0, 0, 0, -width % _kernels.PANEL)).flatten(0, 1)

    return [*_pack(by_gate(weights), by_gate(bias + other)[:, 0]), *_pack(by_gate(recurrent))]
