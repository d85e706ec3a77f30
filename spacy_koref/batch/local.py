"""A job on one machine: documents stream through the workers into the output."""

import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

from ..corpora.errors import CorpusError
from .analyzer import Analyzer, Numbered, Result
from .documents import Document
from .journal import Journal, open_journal, staging
from .outputs import write
from .settings import OUTPUT_FORMATS
from .tally import Tally
from .workers import analyze_all, batches

# A batch's keys, with the results that an earlier run left for them.
Known = list[tuple[bytes, Result | None]]


def run_locally(
    documents: Iterable[Document],
    analyzer: Analyzer,
    output: Path | None,
    tally: Tally,
    *,
    processes: int = 1,
    shard_size: int | None = None,
) -> None:
    format = analyzer.writing.format
    if output is None or (output.exists() and not (output.is_file() or output.is_dir())):
        with closing(_pieces(documents, analyzer, None, tally, processes)) as pieces:
            if output is None:
                write(pieces, format, sys.stdout.buffer)
            else:
                with output.open("wb") as file:  # a device or a pipe, which cannot be replaced
                    write(pieces, format, file)
        return
    output = output.resolve()
    with (
        open_journal(output) as journal,
        staging(output) as staged,
        closing(_pieces(documents, analyzer, journal, tally, processes)) as pieces,
    ):
        if shard_size is None:
            with staged.open("wb") as file:
                write(pieces, format, file)
            return
        staged.mkdir()
        for number, first in enumerate(pieces):
            with (staged / f"part-{number:06}{OUTPUT_FORMATS[format]}").open("wb") as file:
                write(chain([first], islice(pieces, shard_size - 1)), format, file)


def _pieces(
    documents: Iterable[Document],
    analyzer: Analyzer,
    journal: Journal | None,
    tally: Tally,
    processes: int,
) -> Generator[bytes, None, None]:
    def work() -> Iterator[tuple[list[Numbered], Known]]:
        for batch in batches(enumerate(documents, 1)):
            known: Known = [(b"", None)] * len(batch)
            if journal:
                known = [(key, journal.get(key)) for key in map(analyzer.key, batch)]
            yield [one for one, (_, old) in zip(batch, known) if old is None], known

    with closing(analyze_all(analyzer, work(), processes)) as done:
        for new, known in done:
            if journal:
                keys = [key for key, old in known if old is None]
                journal.add((key, one) for key, one in zip(keys, new) if isinstance(one, Result))
            tally.resumed += len(known) - len(new)
            fresh = iter(new)
            for result in (old or next(fresh) for _, old in known):
                if isinstance(result, CorpusError):
                    tally.fail(result)
                else:
                    tally.succeed(result.losses)
                    yield result.piece
    if not tally.written:
        raise tally.nothing_written()
