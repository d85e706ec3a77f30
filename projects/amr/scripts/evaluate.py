"""Score the best model of each training run on dev and test, and time it on the dev texts."""

import argparse
import json
import sys
import time
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from spacy_koref.corpora.readers.training import create_corpus


def measure(nlp: Language, corpus: Path) -> dict[str, Any]:
    figures = dict(nlp.config.get("vars", {}))  # the transformer, if there is one
    for split in ("test", "dev"):
        examples = list(create_corpus(corpus / f"{split}.spacy")(nlp))
        figures[split] = round(100 * nlp.evaluate(examples)["smatch_f"], 1)
    start = time.perf_counter()
    docs = list(nlp.pipe(example.text for example in examples))
    seconds = time.perf_counter() - start
    figures["sentences_a_second"] = round(sum(len(list(doc.sents)) for doc in docs) / seconds)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("training", type=Path, help="holds a folder for each run")
    parser.add_argument("corpus", type=Path, help="holds dev.spacy and test.spacy")
    parser.add_argument("scores", type=Path, help="the JSON file to update")
    parser.add_argument("--gpu-id", type=int, default=-1)
    args = parser.parse_args()
    if args.gpu_id >= 0:
        spacy.require_gpu(args.gpu_id)
    models = sorted(args.training.glob("*/model-best"))
    if not models:
        sys.exit(f"error: there is no trained model in {args.training}")
    scores = json.loads(args.scores.read_text(encoding="utf8")) if args.scores.exists() else {}
    scores |= {path.parent.name: measure(spacy.load(path), args.corpus) for path in models}
    args.scores.write_text(json.dumps(scores, indent=2) + "\n", encoding="utf8")


if __name__ == "__main__":
    main()
