"""A job on a Ray cluster. Tasks cut the files into shards, and actors analyse and write them.

Ray's own readers give up a whole file for one bad line, so the rows of the dataset are shards from
our reader. A shard is stored under a digest of its content: doing it twice, after a worker has died
or in a second run, gives the same file.
"""

import hashlib
import json
import logging
import pickle
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..corpora.errors import CorpusError
from ..corpora.files import replacing, write_text
from .analyzer import Analyzer, Numbered
from .documents import read_documents
from .journal import open_journal, staging, work_folder
from .outputs import one_line, write
from .settings import OUTPUT_FORMATS, Reading
from .sources import Source
from .tally import Tally
from .workers import batches

SHARD_SIZE = 1000
_SHARD_CHARACTERS = 2_000_000
_RETRIES = 3  # Ray's default is for ever, even for a shard that always exhausts the memory
Columns = dict[str, Any]


class _Shard(NamedTuple):
    name: str
    documents: list[Numbered]
    errors: list[str]


def run_on_ray(
    sources: Sequence[Source],
    reading: Reading,
    analyzer: Analyzer,
    output: Path,
    tally: Tally,
    *,
    address: str,
    workers: int | None = None,
    shard_size: int | None = None,
) -> None:
    ray = _connect(address)
    output = output.resolve()
    cache = work_folder(output) / "shards"
    on_gpu = analyzer.pipeline.gpu_id is not None
    if on_gpu and not ray.cluster_resources().get("GPU"):
        raise ValueError("The Ray cluster has no GPU.")
    files = ray.data.from_items([{"number": number} for number in range(len(sources))])
    shards = files.map_batches(
        _cut,
        batch_size=1,
        fn_args=(sources, reading, shard_size or SHARD_SIZE),
        num_cpus=0.5,
    ).repartition(target_num_rows_per_block=1)
    done = shards.map_batches(
        _Worker,
        batch_size=1,
        fn_constructor_args=(analyzer, cache),
        compute=ray.data.ActorPoolStrategy(min_size=1, max_size=workers),
        num_cpus=1,
        num_gpus=int(on_gpu),
        max_restarts=-1,
        max_task_retries=_RETRIES,
    )
    with open_journal(output), staging(output) as staged:
        cache.mkdir(exist_ok=True)
        summaries = {}
        try:
            for row in done.iter_rows():
                summary = summaries[row["name"]] = json.loads(row["summary"])
                tally.succeed(Counter(summary["losses"]), summary["written"])
                tally.resumed += summary["written"] * summary["resumed"]
                for error in summary["errors"]:
                    tally.fail(error)
        except ray.exceptions.RayError as error:
            raise ValueError(f"The Ray job failed: {_cause(error)}") from error
        if not tally.written:
            raise tally.nothing_written()
        staged.mkdir()
        errors = [error for name in sorted(summaries) for error in summaries[name]["errors"]]
        if errors:
            write_text((one_line(error) + "\n" for error in errors), staged / "_errors.log")
        for name, summary in summaries.items():
            if summary["written"]:
                suffix = OUTPUT_FORMATS[analyzer.writing.format]
                (cache / summary["key"]).replace(staged / f"{name}{suffix}")


def _connect(address: str) -> Any:
    try:
        import ray
        import ray.data
    except ImportError:
        raise ValueError("--ray needs Ray: pip install 'spacy_koref[ray]'") from None
    if not ray.is_initialized():
        ray.init(address=address, logging_level=logging.WARNING)
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)  # we report a failure ourselves
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    # A block is handed on when it is full, and a character costs far more to analyse than to move.
    context.target_max_block_size = 1 << 20
    return ray


def _cause(error: BaseException) -> str:
    """The innermost error, without the tracebacks that Ray wraps around it."""
    while inner := getattr(error, "cause", None) or error.__cause__:
        if not isinstance(inner, BaseException):
            break
        error = inner
    return one_line(str(error))


def _cut(
    batch: Columns, sources: Sequence[Source], reading: Reading, size: int
) -> Iterator[Columns]:
    (number,) = batch["number"].tolist()
    errors: list[str] = []
    documents = read_documents([sources[number]], reading, lambda error: errors.append(str(error)))
    count = 0
    for part in batches(enumerate(documents, 1), size, _SHARD_CHARACTERS):
        yield {"shard": [pickle.dumps(_Shard(f"part-{number:06}-{count:06}", part, errors))]}
        errors.clear()
        count += 1
    if errors:
        yield {"shard": [pickle.dumps(_Shard(f"part-{number:06}-{count:06}", [], errors))]}


class _Worker:
    def __init__(self, analyzer: Analyzer, cache: Path) -> None:
        if analyzer.pipeline.gpu_id is not None:  # Ray shows an actor only the GPU that it gave it
            analyzer.pipeline = replace(analyzer.pipeline, gpu_id=0)
        self.analyzer, self.cache = analyzer, cache

    def __call__(self, batch: Columns) -> Columns:
        shard: _Shard = pickle.loads(batch["shard"][0])
        if not self.cache.is_dir():
            raise ValueError(f"A worker cannot see {self.cache.parent.parent}: share that folder.")
        places = [(document.path, document.line) for _, document in shard.documents]
        digest = hashlib.sha256(ascii((shard.name, places)).encode())
        digest.update(b"".join(map(self.analyzer.key, shard.documents)))
        path = self.cache / digest.hexdigest()
        note = path.with_suffix(".json")
        if resumed := note.exists() and path.exists():
            summary = json.loads(note.read_bytes())
        else:
            summary = self._write(shard, path)
            write_text([json.dumps(summary)], note)
        summary |= {
            "key": path.name,
            "resumed": resumed,
            "errors": shard.errors + summary["errors"],
        }
        return {"name": [shard.name], "summary": [json.dumps(summary)]}

    def _write(self, shard: _Shard, path: Path) -> dict[str, Any]:
        pieces, errors, losses = [], [], Counter[str]()
        for batch in batches(shard.documents):
            for result in self.analyzer(batch):
                if isinstance(result, CorpusError):
                    errors.append(str(result))
                else:
                    pieces.append(result.piece)
                    losses += result.losses
        with replacing(path) as partial, partial.open("wb") as file:
            write(pieces, self.analyzer.writing.format, file)
        return {"written": len(pieces), "errors": errors, "losses": losses}
