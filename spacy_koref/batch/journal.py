"""A job's unfinished work, in a hidden folder beside its output, from which it can be resumed."""

import json
import shutil
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from .analyzer import Result

# These leave the journal whole.
_FAULTS_OF_THE_MACHINE = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_NOMEM,
)


def work_folder(output: Path) -> Path:
    return output.with_name(f".{output.name}.unfinished")


class Journal:
    """Results by `Analyzer.key`. Whatever changed between two runs is simply not found."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        # The lock is held to the end, and keeps a second job away from this output.
        database.executescript(
            "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE;"
            "CREATE TABLE IF NOT EXISTS results_1 (key BLOB PRIMARY KEY, piece BLOB, losses TEXT);"
            "COMMIT;"
        )
        self._last_old_row = self.last_row()

    def last_row(self) -> int:
        return self._database.execute("SELECT max(rowid) FROM results_1").fetchone()[0] or 0

    def get(self, key: bytes) -> Result | None:
        """A result from an earlier run."""
        query = "SELECT piece, losses FROM results_1 WHERE key = ? AND rowid <= ?"
        row = self._database.execute(query, [key, self._last_old_row]).fetchone()
        return row and Result(zlib.decompress(row[0]), Counter(json.loads(row[1])))

    def add(self, results: Iterable[tuple[bytes, Result]]) -> None:
        rows = [(key, zlib.compress(new.piece, 1), json.dumps(new.losses)) for key, new in results]
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO results_1 VALUES (?, ?, ?)", rows)


@contextmanager
def open_journal(output: Path) -> Iterator[Journal]:
    """The folder is removed when the job succeeds, or fails with nothing to keep."""
    folder = work_folder(output)
    folder.mkdir(parents=True, exist_ok=True)
    keep = True
    try:
        with closing(sqlite3.connect(folder / "journal", timeout=0)) as database:
            journal = Journal(database)
            try:
                yield journal
                keep = False
            finally:
                keep = keep and (journal.last_row() > 0 or any(folder.glob("shards/*")))
    except (sqlite3.Error, zlib.error) as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # the rest is an extended code
        if code == sqlite3.SQLITE_BUSY:
            raise ValueError(f"Another job is writing {output}.") from error
        if code in _FAULTS_OF_THE_MACHINE:
            raise ValueError(
                f"Cannot write in {folder}: {error}. Check the disk's free space and permissions, "
                "then run the same command to resume."
            ) from error
        raise ValueError(f"{folder}: {error}. Delete this folder to start again.") from error
    finally:
        if not keep:
            shutil.rmtree(folder)


@contextmanager
def staging(output: Path) -> Iterator[Path]:
    """A free path in the journal's folder, for the file or folder that becomes `output`."""
    stage = work_folder(output) / "stage"
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir()
    try:
        yield stage / output.name
        if output.exists():
            shutil.copymode(output, stage / output.name)
        (stage / output.name).replace(output)
    finally:
        shutil.rmtree(stage)
