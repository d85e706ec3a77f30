"""Train the paper's six pointer networks and the biaffine parser, each for the same steps."""

import argparse
from pathlib import Path
from typing import Any

from spacy.cli.train import train

RUNS: dict[str, tuple[str, dict[str, Any]]] = {"biaffine": ("parser_biaffine.cfg", {})} | {
    f"{position}-{score}": (
        "parser_pointer.cfg",
        {"components.parser.model.position": position, "components.parser.model.score": score},
    )
    for position in ("Dp0", "Dp1")
    for score in ("concat", "concat2", "concat3")
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("configs", type=Path)
    parser.add_argument("corpus", type=Path, help="holds train.spacy and dev.spacy")
    parser.add_argument("output", type=Path)
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--gpu-id", type=int, default=-1)
    args = parser.parse_args()
    shared = {
        "paths.train": str(args.corpus / "train.spacy"),
        "paths.dev": str(args.corpus / "dev.spacy"),
        "training.max_steps": args.steps,
        # Only the last model is kept, since the dev file is also what is reported.
        "training.eval_frequency": args.steps,
        "training.optimizer.learn_rate.warmup_steps": max(args.steps // 10, 1),
    }
    for name, (config, settings) in RUNS.items():
        overrides = shared | settings
        train(args.configs / config, args.output / name, use_gpu=args.gpu_id, overrides=overrides)


if __name__ == "__main__":
    main()
