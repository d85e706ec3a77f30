"""Spans that may nest, cross or leave their sentence, as pieces that nest as HTML must."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

# Of marks with the same tokens, the kind that comes first here is outermost.
Kind = Literal["sentence", "turn", "quote", "subject", "chain", "mention", "entity"]


@dataclass(frozen=True)
class Mark:
    kind: Kind
    start: int
    end: int
    label: str = ""
    referent: int | None = None
    title: str = ""


@dataclass
class Piece:
    """Some of a mark's tokens. `height` counts the levels of boxes inside it."""

    mark: Mark
    start: int
    end: int
    height: int = 0

    @property
    def is_first(self) -> bool:
        return self.start == self.mark.start

    @property
    def is_last(self) -> bool:
        return self.end == self.mark.end


def nest(marks: Iterable[Mark]) -> list[Piece]:
    """The pieces in the order in which they open. Of two marks that cross, the later is cut."""

    def entry(number: int, mark: Mark, start: int) -> tuple[int, int, int, int, int, Mark]:
        rank = get_args(Kind).index(mark.kind)
        # Sentences and turns hold the other marks, even those that are longer.
        return start, min(rank, 2), -mark.end, rank, number, mark

    waiting = [entry(n, mark, mark.start) for n, mark in enumerate(marks) if mark.start < mark.end]
    heapq.heapify(waiting)
    pieces: list[Piece] = []
    around: list[Piece] = []
    while waiting:
        start, *_, number, mark = heapq.heappop(waiting)
        while around and around[-1].end <= start:
            around.pop()
        piece = Piece(mark, start, min(mark.end, around[-1].end) if around else mark.end)
        if not piece.is_last:
            heapq.heappush(waiting, entry(number, mark, piece.end))
        if mark.kind in ("chain", "mention"):
            for height, outer in enumerate(reversed(around), 1):
                outer.height = max(outer.height, height)
        around.append(piece)
        pieces.append(piece)
    return pieces
