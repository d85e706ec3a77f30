"""A job's counts, its progress bar, and its messages on standard error."""

import sys
from collections import Counter

from tqdm import tqdm

from ..corpora.errors import CorpusError
from .outputs import one_line


class Tally:
    def __init__(self, *, progress: bool, total: int | None = None) -> None:
        self.written = self.failed = self.resumed = 0
        self.losses: Counter[str] = Counter()
        tqdm.monitor_interval = 0  # its thread would be alive when workers are forked
        self._bar = tqdm(total=total, unit=" documents", disable=not progress, leave=False)

    def succeed(self, losses: Counter[str], count: int = 1) -> None:
        self.written += count
        self.losses += losses
        self._bar.update(count)

    def fail(self, error: CorpusError | str) -> None:
        self.failed += 1
        self._bar.write(f"koref: {one_line(str(error))}", file=sys.stderr)

    def close(self) -> None:
        self._bar.close()

    def nothing_written(self) -> Exception:
        return NothingWritten() if self.failed else ValueError("The input holds no documents.")


class NothingWritten(Exception):
    """Every record was bad, and has been reported."""
