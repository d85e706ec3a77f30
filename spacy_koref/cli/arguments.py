"""The command line's grammar."""

import argparse
import sys
from collections.abc import Callable
from contextlib import suppress

from ..batch.settings import MAX_LENGTH, OUTPUT_FORMATS, REWRITING_KINDS, SIZES, Pipeline
from ..batch.sources import INPUT_FORMATS

_Add = Callable[..., object]
# The keys of `corpora.FORMATS`, which cannot be imported without spaCy.
CORPUS_FORMATS = (
    "conll2003, conll2012, conllu, jsonlines, klue-dp, klue-ner, koconovel, modern, penman, "
    "universal-anaphora, wikiextractor"
)
CHAIN_FORMATS = ("conllu", "conll2012", "jsonlines", "universal-anaphora")
_ANALYZE_EPILOG = """\
examples:
  koref analyze "김민준은 부산에서 태어났다. 그는 의사다."
  koref analyze -i articles/ -o articles.jsonl
  koref analyze -i articles/ -f sentences -o sentences.jsonl
  koref analyze -i articles/ -f clauses -o clauses.csv
  koref analyze -i reviews.csv --text-field 내용 -o reviews.html

To resume an interrupted job that has --output, run the same command again.
The exit status is 3 if bad records were left out and the rest were written."""


class UsageError(ValueError):
    """The arguments do not go together."""


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:  # type: ignore[override]
        from importlib.metadata import version

        print(f"koref {version('spacy_koref')}")
        parser.exit()


def say(message: str) -> None:
    print(f"koref: {message}", file=sys.stderr)


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("koref", description="Analyse Korean text.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")
    for name, add_arguments, summary in [
        ("analyze", _analyze, "find the entities, parse, chains and AMR of a text or of files"),
        ("convert", _convert, "turn an annotated corpus into a .spacy file for training"),
        ("evaluate", _evaluate, "score a pipeline, or a file of predictions, against gold"),
        ("predict", _predict, "write chains on a gold file's tokens, for the official scorers"),
    ]:
        # An abbreviation that works today would stop working when an option is added.
        add_arguments(
            commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        )
    args, extra = parser.parse_known_args(arguments)
    if extra:
        is_split = args.command == "analyze" and not extra[0].startswith("-")
        hint = ". Put a text in quotes, and give files with --input" if is_split else ""
        commands.choices[args.command].error(f"unrecognized arguments: {' '.join(extra)}{hint}")
    args.is_literal = "--" in arguments[:-1]
    return args


def _analyze(parser: argparse.ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = _ANALYZE_EPILOG, argparse.RawDescriptionHelpFormatter
    parser.usage = "%(prog)s [TEXT | -i PATH ...] [-o FILE] [options]"
    add = parser.add_argument_group("input (default: standard input)").add_argument
    add("text", metavar="TEXT", nargs="?", help="the text itself, in quotes; never a file's name")
    add("-i", "--input", metavar="PATH", nargs="+", action="extend", help="files and folders")
    add("--input-format", choices=INPUT_FORMATS, help="default: by each file's extension")
    add("--text-field", metavar="NAME", help="the field or column of the text (default: text)")
    add("--id-field", metavar="NAME", help="that of the id (default: id, where there is one)")
    add(
        "--speaker-field", metavar="NAME", help="that of the speaker; rows of one id are a dialogue"
    )
    add("--turns-field", metavar="NAME", help="a field that holds a whole dialogue's list of turns")
    _add_encoding(add)
    limit = f"the most characters in a text (default: {MAX_LENGTH:,})"
    add("--max-length", metavar="N", type=_positive, default=MAX_LENGTH, help=limit)

    add = parser.add_argument_group("output").add_argument
    add("-o", "--output", metavar="FILE", help="default: standard output")
    add(
        "-f",
        "--format",
        type=lambda name: "json" if name == "jsonl" else name,
        choices=OUTPUT_FORMATS,
        help="default: by the output's extension; else json for files, and text for a text",
    )
    add("--shard-size", metavar="N", type=_positive, help="write a folder of files of N documents")
    add("-q", "--quiet", action="store_true", help="report nothing but errors")

    add = parser.add_argument_group("rewriting (for rewritten, sentences and json)").add_argument
    add("--kinds", metavar="A,B", type=_kinds, help=f"of change: {', '.join(REWRITING_KINDS)}")
    add("--min-confidence", metavar="P", type=_probability, help="of a change (default: 0.65)")
    for flag, summary in [
        ("--speakers", "name the first and second person too"),
        ("--quotations", "change mentions inside direct quotations too"),
        ("--brackets", "keep the words, and add the name in brackets"),
    ]:
        add(flag, action="store_true", default=None, help=summary)

    add = parser.add_argument_group("pipeline").add_argument
    _add_pipeline(add)
    summary = "the least probability of a coreference link (default: the pipeline's)"
    add("--threshold", metavar="P", type=_probability, help=summary)
    add("--components", metavar="A,B", type=_names, help="run only these, and what they need")
    add("-n", "--processes", metavar="N", type=_positive, help="default: 1; with --ray, any number")
    add("--ray", metavar="ADDRESS", help="run on a Ray cluster that is up, such as 'auto'")


def _convert(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("format", metavar="FORMAT", help=CORPUS_FORMATS)
    add("source", metavar="SOURCE", help="the corpus file, or KoCoNovel's folder")
    add("output", metavar="OUTPUT", help="the .spacy file to write")
    _add_gold_options(add)
    add("--exclude", metavar="FILE", help="ids of documents to leave out, one a line")
    add("--pipeline", help="whose tokenizer to check against, such as blank:en (default: ours)")


def _evaluate(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    _add_gold_and_predictions(add, "score")
    add("--match", choices=("head", "exact"), default="head", help="of mentions (default: head)")
    add("--singletons", action="store_true", help="count chains of one mention")
    add("--unseen", action="store_true", help="leave out documents that the pipeline trained on")
    add("--json", action="store_true", help="print one JSON object, with scores from 0 to 1")
    _add_gold_options(add)


def _predict(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    _add_gold_and_predictions(add, "take the chains from")
    add("output", metavar="OUTPUT", help="the file to write")
    add("--output-format", choices=CHAIN_FORMATS, help="default: the gold's, or else conllu")
    _add_encoding(add)


def _add_gold_and_predictions(add: _Add, verb: str) -> None:
    add("format", metavar="FORMAT", help=f"{CORPUS_FORMATS}, or docbin for .spacy")
    add("gold", metavar="GOLD", help="the annotated file or folder")
    add("--predictions", metavar="FILE", help=f"{verb} this file, and run no pipeline")
    add(
        "--predictions-format",
        metavar="FORMAT",
        help="as above, or json for `koref analyze` (default: by the extension, else the gold's)",
    )
    _add_pipeline(add)


def _add_pipeline(add: _Add) -> None:
    add("--pipeline", default=Pipeline.name, help="a name or a folder (default: the bundled one)")
    summary = "of the bundled pipeline: large is slower and more accurate"
    add("--size", choices=SIZES, default=Pipeline.size, help=summary)
    summary = "holds the transformer of --size large (default: fetch it from Hugging Face)"
    add("--base", metavar="FOLDER", help=summary)
    add("--code", metavar="FILE", help="a Python file that registers the pipeline's own components")
    add("--gpu-id", metavar="N", type=int, help="the GPU to use (default: none)")


def _add_gold_options(add: _Add) -> None:
    _add_encoding(add)
    add("--scope", help="which mentions the corpus marks: all, people or names")
    add("--trim-particles", action="store_true", help="end mentions at their last noun")
    add("--drop-syntax", action="store_true", help="leave out heads and labels")


def _add_encoding(add: _Add) -> None:
    summary = "default: UTF-8, UTF-16 or CP949, whichever the file is"
    add("--encoding", metavar="NAME", type=_encoding, help=summary)


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, UnicodeError):
        raise argparse.ArgumentTypeError(f"unknown encoding {name!r}") from None
    return name


def _positive(value: str) -> int:
    if not value.isdecimal() or not 0 < int(value) < 2**31:
        raise argparse.ArgumentTypeError(f"expected a positive whole number, not {value!r}")
    return int(value)


def _probability(value: str) -> float:
    with suppress(ValueError):
        if 0 <= float(value) <= 1:
            return float(value)
    raise argparse.ArgumentTypeError(f"expected a number from 0 to 1, not {value!r}")


def _kinds(value: str) -> tuple[str, ...]:
    if not (kinds := _names(value)) or not {*kinds} <= {*REWRITING_KINDS}:
        choices = ", ".join(REWRITING_KINDS)
        raise argparse.ArgumentTypeError(f"expected some of {choices}, not {value!r}")
    return kinds


def _names(value: str) -> tuple[str, ...]:
    return tuple(value.replace(",", " ").split())
