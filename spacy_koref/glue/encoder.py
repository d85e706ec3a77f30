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
    arrays: list[Any] = [model.ops.alloc2f(0, model.get_dim("nO")) for _ in docs]
    trained: list[tuple[list[int], torch.Tensor]] = []
    with get_shim(model).running(is_train=is_train) as module:
        for group in bounded_groups([i for i, doc in enumerate(docs) if len(doc)], docs):
            encoded = encode(module, [docs[i] for i in group])
            for index, part in zip(group, encoded.detach().split([len(docs[i]) for i in group])):
                # A copy, so that keeping one Doc does not keep its whole batch in memory.
                arrays[index] = torch2xp(part.to(torch.float32, copy=is_train or len(group) > 1))
            if is_train:
                trained.append((group, encoded))

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        for group, encoded in trained:
            gradient = model.ops.xp.concatenate([gradients[i] for i in group])
            encoded.backward(xp2torch(gradient, device=encoded.device))
        return []

    return arrays, backprop
