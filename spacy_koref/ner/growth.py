"""Make room for one more label in a trained entity model."""

import torch

from ..glue.model import TaskModel, get_shim
from ..glue.shim import TorchShim

# Until it is trained, a new label scores below whatever the model would have said.
_UNLIKELY = -2.0


def add_label_weights(model: TaskModel) -> None:
    """A label's rows come after those of earlier labels, so each old tensor fills a corner.

    The shim is new, because an optimizer keeps state of the old shapes under the old one's id.
    """
    old = get_shim(model)
    new = TorchShim(old.factory, old.precision)
    new.build(**{**old.cfg, "labels": old.cfg["labels"] + 1})
    grown = new.module.state_dict()
    for name, weights in old.module.state_dict().items():
        target = grown[name]
        if target.shape == weights.shape:
            target.copy_(weights)
        elif name.endswith("crf.transitions"):  # its last row and column are the boundary
            kept = torch.tensor([*range(len(weights) - 1), -1], device=target.device)
            target[kept[:, None], kept] = weights
        else:
            target[: len(weights)] = weights
            target[len(weights) :] = _UNLIKELY if name.endswith("bias") else 0
    model.shims[0] = new
