"""Score each trained parser, and put its row into the scores file."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from spacy_koref.corpora.readers.training import create_corpus
from spacy_koref.parser.gold_words import create_reader
from spacy_koref.parser.scoring import score_attachment

# Which checkpoint is scored, and on what: (name, file, whether the gold words are given).
TREEBANKS = {
    "klue-dp": ("model-last", [("dev", "dev", True)]),
    "ud-korean-gsd": (
        "model-best",
        [("dev", "dev", True), ("test", "test", True), ("test_raw", "test", False)],
    ),
}


def attachment(nlp: Language, path: Path, *, gold_words: bool) -> dict[str, float]:
    """UAS and LAS. Subtypes, as in nsubj:pass, do not count: so the CoNLL 2018 task scored."""
    corpus = create_corpus(path)
    examples = list((create_reader(corpus) if gold_words else corpus)(nlp))
    for example, doc in zip(examples, nlp.pipe(example.predicted for example in examples)):
        for token in [*doc, *example.reference]:
            token.dep_ = token.dep_.partition(":")[0]
    scores = score_attachment(examples)
    return {name: round(100 * scores[f"dep_{name}"], 1) for name in ("uas", "las")}


def measure(model: Path, corpus: Path, settings: list[tuple[str, str, bool]]) -> dict[str, Any]:
    nlp = spacy.load(model)
    row = {"steps": nlp.config["training"]["max_steps"], **nlp.config.get("vars", {})}
    for name, split, gold_words in settings:
        row[name] = attachment(nlp, corpus / f"{split}.spacy", gold_words=gold_words)
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("training", type=Path, help="holds treebank/run folders")
    parser.add_argument("corpus", type=Path, help="holds a folder for each treebank")
    parser.add_argument("scores", type=Path, help="the JSON file to update")
    parser.add_argument("--gpu-id", type=int, default=-1)
    args = parser.parse_args()
    if args.gpu_id >= 0:
        spacy.require_gpu(args.gpu_id)
    if not any(args.training.glob("*/*/model-last")):
        sys.exit(f"error: there is no trained model in {args.training}")
    scores = json.loads(args.scores.read_text(encoding="utf8")) if args.scores.exists() else {}
    for treebank, (checkpoint, settings) in TREEBANKS.items():
        for model in sorted(args.training.glob(f"{treebank}/*/{checkpoint}")):
            row = measure(model, args.corpus / treebank, settings)
            scores.setdefault(treebank, {})[model.parent.name] = row
    args.scores.write_text(json.dumps(scores, indent=2) + "\n", encoding="utf8")


if __name__ == "__main__":
    main()
