"""`koref convert`: a corpus to a .spacy file."""

import sys
from argparse import Namespace
from collections.abc import Sequence

import spacy

from .. import blank, cli
from ..corpora.convert import convert
from ..corpora.files import read_lines


def main(arguments: Sequence[str] | None = None) -> int:
    """The same as `koref convert`."""
    return cli.main(["convert", *(sys.argv[1:] if arguments is None else arguments)])


def run(args: Namespace) -> int:
    exclude = [line.text.strip() for line in read_lines(args.exclude)] if args.exclude else []
    report = convert(
        args.format,
        args.source,
        args.output,
        spacy.load(args.pipeline) if args.pipeline else blank(),
        encoding=args.encoding,
        scope=args.scope,
        trim_particles=args.trim_particles,
        drop_syntax=args.drop_syntax,
        exclude=exclude,
    )
    print(f"Wrote {args.output}\n{report}")
    return 0
