"""Networks of one kind, each on its own columns of the encoder's output."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from torch import Tensor, nn

from ..nn.columns import Columns, check_width, take_columns, width_of
from .model import TaskModel, Tok2Vec, get_shim


class Member(NamedTuple):
    columns: Columns
    share: float
    factory: Callable[..., nn.Module]


def read_members(
    members: list[dict[str, Any]], build: Callable[..., TaskModel], tok2vec: Tok2Vec
) -> list[Member]:
    """Each has `columns`, may have a `weight`, and has any settings that `build` takes."""
    if not members or not all("columns" in each and each.get("weight", 1) > 0 for each in members):
        raise ValueError("An ensemble needs members, each with columns and any weight above 0.")
    total = sum(each.get("weight", 1) for each in members)
    read = []
    for each in members:
        settings = {name: each[name] for name in each if name not in ("columns", "weight")}
        factory = get_shim(build(tok2vec, **settings)).factory
        read.append(Member(each["columns"], each.get("weight", 1) / total, factory))
    return read


class Members(nn.ModuleList):
    def __init__(self, members: list[Member], *, input_width: int, **sizes: Any) -> None:
        super().__init__(
            each.factory(input_width=width_of(each.columns), **sizes) for each in members
        )
        self.columns = [each.columns for each in members]
        self.shares = [each.share for each in members]
        for columns in self.columns:
            check_width(columns, input_width)

    def reading(self, vectors: list[Tensor]) -> Iterator[tuple[Any, list[Tensor]]]:
        """Each member, with its columns of the vectors."""
        for member, columns in zip(self, self.columns):
            yield member, [take_columns(table, columns) for table in vectors]

    def loss(self, vectors: list[Tensor], inputs: list[Any], targets: list[Any]) -> Tensor:
        """Each learns the task alone: trained as a sum, one would lean on another."""
        return self.mean([each.loss(own, inputs, targets) for each, own in self.reading(vectors)])

    def mean(self, scores: list[Tensor]) -> Tensor:
        first, *rest = (share * each.float() for share, each in zip(self.shares, scores))
        return sum(rest, first)
