"""Score each run's last model from raw text, and put its row into the scores file."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

import spacy
import srsly

from spacy_koref.annotation import DOC_ID
from spacy_koref.corpora.readers.training import create_corpus

METRICS = ("muc", "b3", "ceafe", "conll")


def seen_by(base: str) -> dict[str, list[str]]:
    """The ids that the frozen components trained on. The bundle's include ECMT dev documents."""
    record = Path(spacy.load(base).path or "") / "training_ids.json.gz"
    ids: Any = srsly.read_gzip_json(record) if record.exists() else {}
    return ids


def measure(model: Path, corpus: Path, seen: dict[str, list[str]]) -> dict[str, Any]:
    nlp = spacy.load(model)
    row = {"steps": nlp.config["training"]["max_steps"], **nlp.config.get("vars", {}), "dev": {}}
    for path in sorted(corpus.glob("*.spacy")):
        ids, examples = set(seen.get(path.stem, ())), create_corpus(path)(nlp)
        if unseen := [eg for eg in examples if eg.reference.user_data[DOC_ID] not in ids]:
            scores = nlp.evaluate(unseen)
            figures = {name: round(100 * scores[f"coref_{name}_f"], 1) for name in METRICS}
            row["dev"][path.stem] = {"documents": len(unseen), **figures}
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("training", type=Path, help="holds a folder for each run")
    parser.add_argument("corpus", type=Path, help="holds a .spacy file for each corpus")
    parser.add_argument("scores", type=Path, help="the JSON file to update")
    parser.add_argument("--base", default="spacy_koref")
    parser.add_argument("--gpu-id", type=int, default=-1)
    args = parser.parse_args()
    if args.gpu_id >= 0:
        spacy.require_gpu(args.gpu_id)
    models = sorted(args.training.glob("*/model-last"))
    if not models:
        sys.exit(f"error: there is no trained model in {args.training}")
    scores = json.loads(args.scores.read_text(encoding="utf8")) if args.scores.exists() else {}
    seen = seen_by(args.base)
    scores |= {model.parent.name: measure(model, args.corpus, seen) for model in models}
    args.scores.write_text(json.dumps(scores, indent=2) + "\n", encoding="utf8")


if __name__ == "__main__":
    main()
