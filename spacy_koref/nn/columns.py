"""Some of an encoder's columns, named as a config can name them: [[start, stop], ...]."""

from collections.abc import Sequence

from torch import Tensor

from .sequences import joined

Columns = Sequence[Sequence[int]]


def width_of(columns: Columns) -> int:
    if not columns or not all(len(each) == 2 and 0 <= each[0] < each[1] for each in columns):
        raise ValueError(f"columns is a list of [start, stop] pairs that rise, not {columns}.")
    return sum(stop - start for start, stop in columns)


def check_width(columns: Columns, width: int) -> None:
    if (needed := max(stop for _, stop in columns)) > width:
        raise ValueError(f"The encoder gives {width} columns, and columns asks for {needed}.")


def take_columns(table: Tensor, columns: Columns) -> Tensor:
    return joined([table[:, start:stop] for start, stop in columns], dim=1)
