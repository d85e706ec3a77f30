"""`koref convert`: a corpus to a .spacy file."""

from argparse import Namespace

import spacy

from .. import blank
from ..corpora.convert import convert
from ..corpora.files import read_lines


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
