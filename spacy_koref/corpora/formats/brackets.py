"""Pair the opening and closing brackets with which the CoNLL formats mark mentions."""

from collections import defaultdict

from ..files import Line


class Brackets:
    """Collects `(label, first word, word past the last)`. Brackets of one label nest."""

    def __init__(self) -> None:
        self._open: dict[str, list[tuple[int, Line]]] = defaultdict(list)
        self._closed: list[tuple[str, int, int]] = []

    def open(self, label: str, start: int, line: Line) -> None:
        self._open[label].append((start, line))

    def close(self, label: str, end: int, line: Line) -> None:
        if not self._open[label]:
            raise line.error(f"a mention of {label!r} is closed but was never opened")
        self._closed.append((label, self._open[label].pop()[0], end))

    def finish(self) -> list[tuple[str, int, int]]:
        for label, unclosed in self._open.items():
            if unclosed:
                raise unclosed[0][1].error(f"a mention of {label!r} is opened but never closed")
        return self._closed
