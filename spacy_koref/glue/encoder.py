"""The forward pass of a Tok2Vec whose shim holds a torch module."""

from collections.abc import Callable
from typing import Any

import torch
from spacy.tokens import Doc
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d

from .model import bounded_groups, get_shim


def encode_docs(
    encode: Callable[[Any, list[Doc]], torch.Tensor], model: Model, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable]:
    """`encode(module, docs)` gives a row for each token, and is given no empty Doc."""
    with get_shim(model).running(is_train=is_train) as module:
        groups = bounded_groups([i for i, doc in enumerate(docs) if len(doc)], docs)
        outputs = [encode(module, [docs[i] for i in group]) for group in groups]
    if not outputs:
        return [model.ops.alloc2f(0, model.get_dim("nO")) for _ in docs], lambda _: []
    encoded = torch.cat(outputs) if len(outputs) > 1 else outputs[0]

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        encoded.backward(xp2torch(model.ops.xp.concatenate(gradients), device=encoded.device))
        return []

    # Copies, so that keeping one Doc does not keep its whole batch in memory.
    parts = encoded.detach().split([len(doc) for doc in docs])
    return [torch2xp(part.clone()) for part in parts], backprop  # type: ignore[misc]
