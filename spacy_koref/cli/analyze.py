"""`koref analyze`: check the arguments, then hand the job to `batch`."""

import os
import re
import sys
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..batch.settings import OUTPUT_FORMATS, REWRITING_FORMATS, Pipeline, Reading, Writing
from ..batch.sources import (
    DOCUMENT_SUFFIXES,
    STANDARD_INPUT,
    SUFFIXES,
    Source,
    check_not_an_input,
    find_sources,
    suffix_of,
)
from .arguments import UsageError, say

if TYPE_CHECKING:
    from ..batch.tally import Tally

SOME_FAILED = 3
_FORMAT_OF = {
    **dict.fromkeys([".jsonl", ".json", ".ndjson"], "json"),
    **dict.fromkeys([".amr", ".penman"], "penman"),
    **dict.fromkeys([".html", ".htm"], "html"),
    ".conllu": "conllu",
    ".spacy": "docbin",
}
_REWRITING_OPTIONS = ("kinds", "min_confidence", "speakers", "quotations", "brackets")
_FIELDS = ("text_field", "id_field", "speaker_field", "turns_field")
_PATH = re.compile(r"(\.{0,2}/|~/|[A-Za-z]:\\)\S+|\S+[/\\]")
_COUNTED_BYTES = 50_000_000  # a pass over more would keep the user waiting for the progress bar


def run(args: Namespace) -> int:
    sources = _sources(args)
    output = None if args.output in (None, STANDARD_INPUT) else Path(args.output)
    _check_output(args, output, sources)
    one_text = len(sources) <= 1 and all(s.format in (None, "text") for s in sources)
    headings = not one_text and args.input_format != "lines"
    format = _format(args, output)
    writing = Writing(format, headings, _rewriting(args, format))
    fields = {name: value for name in _FIELDS if (value := getattr(args, name))}
    if fields and all(source.format in (None, "text", "lines", "kakaotalk") for source in sources):
        option = "--" + next(iter(fields)).replace("_", "-")
        raise UsageError(f"{option} is for JSONL, CSV and Parquet. Is --input-format missing?")
    reading = Reading(**fields, encoding=args.encoding, max_length=args.max_length)
    return _run(args, sources, reading, writing, output)


def _run(
    args: Namespace, sources: list[Source], reading: Reading, writing: Writing, output: Path | None
) -> int:
    from ..batch.analyzer import Analyzer
    from ..batch.cluster import run_on_ray
    from ..batch.documents import Document, read_documents, within_limit
    from ..batch.journal import work_folder
    from ..batch.local import run_locally
    from ..batch.tally import NothingWritten, Tally

    pipeline = replace(pipeline_of(args, args.components), threshold=args.threshold)
    analyzer = Analyzer(pipeline, writing)
    # A bar would be torn by results that go to the same terminal.
    progress = bool(sources and sys.stderr.isatty() and (output or not sys.stdout.isatty()))
    progress &= not args.quiet
    total = None
    if progress and not args.ray and _is_small(sources):
        total = sum(1 for _ in read_documents(sources, reading, lambda error: None))
    try:
        with closing(Tally(progress=progress, total=total)) as tally:
            if args.ray:
                assert output is not None
                options = {"workers": args.processes, "shard_size": args.shard_size}
                run_on_ray(sources, reading, analyzer, output, tally, address=args.ray, **options)
            else:
                documents = read_documents(sources, reading, tally.fail)
                if not sources:
                    text = Document(None, args.text, "TEXT")
                    documents = within_limit([text], reading, tally.fail)
                options = {"processes": args.processes or 1, "shard_size": args.shard_size}
                run_locally(documents, analyzer, output, tally, **options)
    except NothingWritten:
        return 1
    except KeyboardInterrupt:
        if progress and output and work_folder(output.resolve()).exists():
            say("interrupted. Run the same command to resume.")
        raise
    if not args.quiet:
        _summarize(tally, output)
    return SOME_FAILED if tally.failed else 0


def pipeline_of(args: Namespace, components: tuple[str, ...] | None = None) -> Pipeline:
    """Paths are absolute, because a worker may have another current folder."""
    is_folder = os.path.isfile(os.path.join(args.pipeline, "meta.json"))
    name = os.path.abspath(args.pipeline) if is_folder else args.pipeline
    if args.code and not os.path.isfile(args.code):
        raise ValueError(f"{args.code}: no such file")
    gpu_id = None if args.gpu_id is None or args.gpu_id < 0 else args.gpu_id
    if args.size != Pipeline.size and args.pipeline != Pipeline.name:
        raise UsageError("--size chooses a bundled pipeline, so it does not go with --pipeline.")
    if args.base and args.size == Pipeline.size:
        raise UsageError("--base needs --size large.")
    code, base = (path and os.path.abspath(path) for path in (args.code, args.base))
    return Pipeline(name, components, code, gpu_id, size=args.size, base=base)


def _sources(args: Namespace) -> list[Source]:
    """The files to read, or none if the input is TEXT."""
    paths = args.input
    if args.text is not None and paths:
        raise UsageError("Give a TEXT or --input, not both.")
    if args.text is not None and (args.is_literal or args.text != STANDARD_INPUT):
        if not args.is_literal and _looks_like_a_path(args.text):
            raise UsageError(
                f"{args.text} looks like a file or folder. To read it, put --input before it; "
                "to analyse these very characters, put -- before them."
            )
        if args.input_format:
            raise UsageError("--input-format is for --input and standard input, not for a TEXT.")
        return []
    if not (paths or args.text) and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError("Give a TEXT, --input or standard input. See koref analyze --help.")
    sources, skipped = find_sources(paths or [STANDARD_INPUT], args.input_format)
    if skipped and not args.quiet:
        names = ", ".join(repr(str(path)) for path in skipped[:3]) + ", …" * (len(skipped) > 3)
        say(f"skipping {_count(len(skipped), 'file')} of other types: {names}")
    if not sources:
        raise ValueError(f"No file in {', '.join(paths)} ends in {', '.join(SUFFIXES)}.")
    return sources


def _looks_like_a_path(text: str) -> bool:
    if os.path.exists(text) and text.strip("."):
        return True
    is_named_so = suffix_of(Path(text)) in {*SUFFIXES, *DOCUMENT_SUFFIXES, *_FORMAT_OF}
    return (is_named_so and "\n" not in text) or bool(_PATH.fullmatch(text))


def _check_output(args: Namespace, output: Path | None, sources: list[Source]) -> None:
    check_not_an_input(output, sources)
    if args.ray and (not sources or any(source.path is None for source in sources)):
        raise UsageError("--ray reads files that every node can see. Give them with --input.")
    if args.ray == "local":
        raise UsageError("--ray joins a cluster that is up. For one machine, use --processes.")
    if args.ray or args.shard_size:
        if output is None:
            raise UsageError("Shards need a folder. Name it with --output.")
        if output.exists() and not (output.is_dir() and not any(output.iterdir())):
            raise ValueError(f"{output} exists. Shards go into a new or empty folder.")
    elif output is not None and (output.is_dir() or args.output.endswith(("/", os.sep))):
        raise UsageError(f"{output} is a folder. Name a file, or give --shard-size.")
    elif output is not None and output.suffix == ".gz":
        raise UsageError("Output is not compressed. Pipe standard output through gzip.")


def _format(args: Namespace, output: Path | None) -> str:
    format = args.format
    if not format and output and not (args.ray or args.shard_size):
        if not (format := _FORMAT_OF.get(output.suffix.lower())):
            names = [name for name, end in OUTPUT_FORMATS.items() if end == output.suffix.lower()]
            hint = f" {' or '.join(names)}" if names else ""
            raise UsageError(
                f"The name {output.name} does not tell the format. Give --format{hint}."
            )
    elif not format:
        format = "json" if args.input or args.input_format or output else "text"
    if format == "docbin" and not output and sys.stdout.isatty():
        raise UsageError("A DocBin is binary. Name a file with --output.")
    if OUTPUT_FORMATS[format] == ".csv" and output and output.suffix.lower() in (".xlsx", ".xls"):
        raise UsageError(f"The table is CSV, which Excel opens. Name it {output.stem}.csv.")
    return format


def _rewriting(args: Namespace, format: str) -> dict[str, Any]:
    """The options of `rewrite` that are given."""
    given = {name: vars(args)[name] for name in _REWRITING_OPTIONS if vars(args)[name] is not None}
    if given and format not in REWRITING_FORMATS:
        option = "--" + next(iter(given)).replace("_", "-")
        raise UsageError(f"{option} is for --format {' or '.join(REWRITING_FORMATS)}.")
    return given


def _is_small(sources: list[Source]) -> bool:
    """Whether the input can be read twice, and quickly."""
    files = [source.path for source in sources if source.path and source.path.is_file()]
    return len(files) == len(sources) and sum(f.stat().st_size for f in files) < _COUNTED_BYTES


def _summarize(tally: "Tally", output: Path | None) -> None:
    for what, count in sorted(tally.losses.items()):
        say(f"{what}: {count:,}")
    if output or tally.failed:
        summary = f"wrote {_count(tally.written, 'document')}" + f" to {output}" * bool(output)
        summary += f" ({tally.resumed:,} from an earlier run)" * bool(tally.resumed)
        say(summary + f"; left out {_count(tally.failed, 'bad record')}" * bool(tally.failed))


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)
