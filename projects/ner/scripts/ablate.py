"""Train the LSTM-CRF without each part that the paper measures."""

import argparse
from pathlib import Path

from spacy.cli.train import train

MODEL = "components.ner.model"
RUNS = {
    "no-pretrained": {f"{MODEL}.tok2vec.pretrained": False, "paths.vectors": None},
    "no-crf": {f"{MODEL}.crf": False},
    "no-dropout": {f"{MODEL}.tok2vec.dropout": 0.0},
    "no-characters": {f"{MODEL}.tok2vec.characters": False},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("corpus", type=Path, help="holds train.spacy and dev.spacy")
    parser.add_argument("training", type=Path, help="gets a folder for each run")
    parser.add_argument("--vectors", required=True)
    parser.add_argument("--lang", required=True)
    parser.add_argument("--word-rows", type=int, required=True)
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--gpu-id", type=int, default=-1)
    args = parser.parse_args()
    shared = {
        "paths.train": str(args.corpus / "train.spacy"),
        "paths.dev": str(args.corpus / "dev.spacy"),
        "paths.vectors": args.vectors,
        "nlp.lang": args.lang,
        f"{MODEL}.tok2vec.word_rows": args.word_rows,
        "training.max_steps": args.steps,
        "training.eval_frequency": args.steps,
    }
    for run, changes in RUNS.items():
        train(args.config, args.training / run, use_gpu=args.gpu_id, overrides=shared | changes)


if __name__ == "__main__":
    main()
