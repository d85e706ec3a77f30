"""How a reader says that a file is malformed, and how it accounts for what it changes."""

import warnings
from collections import Counter
from os import PathLike

FilePath = str | PathLike[str]


class CorpusError(ValueError):
    """A corpus file cannot be read. `line` counts from 1, and is None if no line is to blame.

    >>> str(CorpusError("dev.tsv", 7, "unknown tag 'X'"))
    "dev.tsv:7: unknown tag 'X'"
    """

    def __init__(self, path: FilePath, line: int | None, cause: str) -> None:
        super().__init__(path, line, cause)
        self.path, self.line, self.cause = path, line, cause

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.cause}"


class LossWarning(UserWarning):
    """Annotation was changed or left out, and the caller gave no counter to record it in."""


def record(losses: Counter[str] | None, what: str, count: int = 1) -> None:
    """Count a repair or a loss. Without a counter it becomes a warning, so it is never silent."""
    if not count:
        return
    if losses is None:
        warnings.warn(f"{what} (pass losses=Counter() to count them)", LossWarning, stacklevel=2)
    else:
        losses[what] += count
