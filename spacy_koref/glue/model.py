"""The thinc model of a task: any Tok2Vec, then a torch module that learns and predicts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from spacy.tokens import Doc
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d

from .shim import Precision, TorchShim

Tok2Vec = Model[list[Doc], list[Floats2d]]
_PREDICTION_TOKENS = 16384


@dataclass
class Batch:
    """Docs with what their component prepared. A Doc whose input is None is passed over."""

    docs: list[Doc]
    inputs: list[Any]
    targets: list[Any] | None = None


TaskModel = Model[Batch, Any]


def task_model(
    name: str, tok2vec: Tok2Vec, factory: Callable[..., torch.nn.Module], precision: Precision
) -> TaskModel:
    """Wrap the module that `factory(input_width=..., **sizes)` makes. It has two methods:

    - `loss(vectors, inputs, targets)`: the loss summed over the Docs, as a scalar;
    - `predict(vectors, inputs)`: one prediction for each Doc.

    `vectors` holds a (tokens, input_width) tensor for each Doc.
    """
    shim = TorchShim(factory, precision)
    return Model(name, _forward, layers=[tok2vec], shims=[shim], refs={"tok2vec": tok2vec})


def initialize_task_model(model: TaskModel, docs: list[Doc], sizes: dict[str, Any]) -> None:
    tok2vec = model.get_ref("tok2vec")
    tok2vec.initialize(X=docs)
    width = tok2vec.maybe_get_dim("nO") or tok2vec.predict(docs)[0].shape[1]
    get_shim(model).build(input_width=width, **sizes)


def get_shim(model: Model) -> TorchShim:
    shim = model.shims[0]
    assert isinstance(shim, TorchShim)
    return shim


def _forward(model: TaskModel, batch: Batch, is_train: bool) -> tuple[Any, Callable[..., Any]]:
    """Predictions, or with targets the loss for each token of the batch."""
    shim = get_shim(model)
    device = shim.device
    arrays, backprop_tok2vec = model.layers[0](batch.docs, is_train)
    used = [i for i, prepared in enumerate(batch.inputs) if prepared is not None]
    vectors = {i: xp2torch(arrays[i], requires_grad=is_train, device=device) for i in used}

    def arguments(indices: Sequence[int]) -> tuple[list[torch.Tensor], list[Any]]:
        return [vectors[i] for i in indices], [batch.inputs[i] for i in indices]

    with shim.running(is_train=is_train) as module:
        if batch.targets is None:
            predictions: dict[int, Any] = {}
            for group in bounded_groups(used, batch.docs):
                predictions.update(zip(group, module.predict(*arguments(group))))
            return [predictions.get(i) for i in range(len(batch.docs))], lambda _: None
        loss = torch.zeros(())
        if used:
            total = module.loss(*arguments(used), [batch.targets[i] for i in used])
            loss = total / sum(len(doc) for doc in batch.docs)

    def backprop(weight: float) -> None:
        if loss.requires_grad:
            (loss * weight).backward()
        gradients = [vectors[i].grad if i in vectors else None for i in range(len(arrays))]
        # A shared encoder learns only once its last listener has answered, so always answer.
        backprop_tok2vec(
            [
                model.ops.alloc2f(*array.shape) if gradient is None else torch2xp(gradient)
                for array, gradient in zip(arrays, gradients)
            ]
        )

    return loss.item(), backprop


def bounded_groups(indices: list[int], docs: list[Doc]) -> Iterator[list[int]]:
    """Groups of Docs small enough that memory does not grow with `batch_size`."""
    group: list[int] = []
    size = 0
    for index in indices:
        if group and size + len(docs[index]) > _PREDICTION_TOKENS:
            yield group
            group, size = [], 0
        group.append(index)
        size += len(docs[index])
    if group:
        yield group
