"""Record each run's entity F1: on dev as training found it, and on test if there is one."""

import argparse
import json
import sys
from pathlib import Path

import spacy
from spacy.training import Corpus
from spacy.util import load_config, load_meta

from spacy_koref.corpora.files import write_text


def measure(model: Path, test: Path) -> dict[str, float]:
    figures = {
        "steps": load_config(model / "config.cfg")["training"]["max_steps"],
        "dev": round(100 * load_meta(model / "meta.json")["performance"]["ents_f"], 2),
    }
    if test.exists():
        nlp = spacy.load(model)
        examples = list(Corpus(test, gold_preproc=True)(nlp))
        figures["test"] = round(100 * nlp.evaluate(examples)["ents_f"], 2)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("training", type=Path, help="holds CORPUS/RUN/model-best")
    parser.add_argument("corpus", type=Path, help="holds CORPUS/test.spacy")
    parser.add_argument("scores", type=Path, help="the JSON file to add to")
    parser.add_argument("--gpu-id", type=int, default=-1)
    args = parser.parse_args()
    if args.gpu_id >= 0:
        spacy.require_gpu(args.gpu_id)
    models = sorted(args.training.glob("*/*/model-best"))
    if not models:
        sys.exit(f"error: there is no trained model in {args.training}")
    scores = json.loads(args.scores.read_text(encoding="utf8")) if args.scores.exists() else {}
    for model in models:
        name, run = model.parts[-3:-1]
        scores.setdefault(name, {})[run] = measure(model, args.corpus / name / "test.spacy")
    write_text([json.dumps(scores, indent=2, sort_keys=True), "\n"], args.scores)


if __name__ == "__main__":
    main()
