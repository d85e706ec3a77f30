"""What the evaluation scripts in projects/ share. Each says only how it measures one model."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import spacy

from ..corpora.files import write_text


def start(description: str | None, *, corpus: str, **options: str) -> Namespace:
    """Read the command line, and take the GPU that it names.

    corpus: what the script expects in the corpus folder.
    options: further flags, with their defaults.
    """
    parser = ArgumentParser(description=description)
    parser.add_argument("training", type=Path, help="holds the training runs")
    parser.add_argument("corpus", type=Path, help=f"holds {corpus}")
    parser.add_argument("scores", type=Path, help="the JSON file of scores")
    parser.add_argument("--gpu-id", type=int, default=-1)
    for name, default in options.items():
        parser.add_argument(f"--{name}", default=default)
    args = parser.parse_args()
    if args.gpu_id >= 0:
        spacy.require_gpu(args.gpu_id)
    return args


def update_scores(
    args: Namespace,
    patterns: Iterable[str],
    measure: Callable[[Path], dict[str, Any]],
    *,
    sort_keys: bool = False,
) -> None:
    """Measure each model that a pattern finds in the training folder, and keep the other rows.

    The row of `training/a/b/model-best` is `scores["a"]["b"]`.
    """
    models = [model for pattern in patterns for model in sorted(args.training.glob(pattern))]
    if not models:
        sys.exit(f"error: there is no trained model in {args.training}")
    scores = json.loads(args.scores.read_text(encoding="utf8")) if args.scores.exists() else {}
    for model in models:
        *groups, run = model.parent.relative_to(args.training).parts
        rows = scores
        for group in groups:
            rows = rows.setdefault(group, {})
        rows[run] = measure(model)
    write_text([json.dumps(scores, indent=2, sort_keys=sort_keys), "\n"], args.scores)
