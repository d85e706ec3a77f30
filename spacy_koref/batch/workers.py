"""Run an Analyzer in this process or in several, in order, with a bounded amount in hand."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import TypeVar

from ..corpora.errors import CorpusError
from .analyzer import Analyzer, Numbered, Result

Context = TypeVar("Context")
Results = list[Result | CorpusError]
_BATCH_CHARACTERS, _BATCH_DOCUMENTS = 20_000, 128
_BATCHES_AHEAD = 4  # for each process, so that one long document does not idle the others

_analyzer: Analyzer


def batches(
    documents: Iterable[Numbered], size: int = _BATCH_DOCUMENTS, characters: int = _BATCH_CHARACTERS
) -> Iterator[list[Numbered]]:
    batch, length = [], 0
    for numbered in documents:
        batch.append(numbered)
        length += numbered[1].length
        if len(batch) == size or length >= characters:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch


def analyze_all(
    analyzer: Analyzer, work: Iterable[tuple[list[Numbered], Context]], processes: int
) -> Generator[tuple[Results, Context], None, None]:
    """Not `nlp.pipe(n_process=...)`, which hangs if a worker dies and formats in one process."""
    if processes == 1:
        yield from ((analyzer(batch), context) for batch, context in work)
        return
    others = multiprocessing.active_children()
    # CUDA starts when thinc is imported, and does not survive a fork.
    method = multiprocessing.get_context(None if analyzer.pipeline.gpu_id is None else "spawn")
    pool = ProcessPoolExecutor(processes, method, initializer=_start, initargs=(analyzer,))
    pending: deque[tuple[Future[Results], Context]] = deque()
    try:
        for batch, context in work:
            with _interrupts_held():
                pending.append((pool.submit(_analyze, batch), context))
            while pending and (pending[0][0].done() or len(pending) > _BATCHES_AHEAD * processes):
                future, context = pending.popleft()
                yield future.result(), context
        yield from ((future.result(), context) for future, context in pending)
    except BrokenProcessPool as error:
        raise ValueError("A worker process died, perhaps for lack of memory.") from error
    finally:
        for worker in multiprocessing.active_children():
            if worker not in others:
                worker.kill()
        # A worker may have died halfway through a result. The pool would wait for the rest for as
        # long as its own end of that pipe is open.
        pool._result_queue._writer.close()  # type: ignore[attr-defined]
        pool.shutdown()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers inherit the mask, so Ctrl-C stops the parent alone even while they start."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(analyzer: Analyzer) -> None:
    import torch

    global _analyzer
    _analyzer = analyzer
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    torch.set_num_threads(1)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _analyze(batch: list[Numbered]) -> Results:
    return _analyzer(batch)
