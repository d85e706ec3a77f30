"""The `koref` command. spaCy is imported only after the arguments are read."""

import argparse
import os
import sys
from collections.abc import Sequence

_FORMATS = ("text", "json", "penman", "resolved")


def main(arguments: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(arguments)
    try:
        from .analyze import analyze

        print(analyze(args.text, pipeline=args.pipeline, format=args.format), flush=True)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError) as error:
        print(f"koref: {error}", file=sys.stderr)
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("koref", description="Analyse Korean text.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    summary = "print a text's entities, parse, coreference chains and AMR"
    analyze = commands.add_parser("analyze", help=summary, description=summary)
    analyze.add_argument("text", metavar="TEXT", help="the text itself, in quotes")
    analyze.add_argument("--format", choices=_FORMATS, default="text", help="default: text")
    analyze.add_argument(
        "--pipeline",
        default="spacy_koref",
        help="a pipeline's name or folder (default: the bundle)",
    )
    return parser
