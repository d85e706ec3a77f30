"""Score each trained parser, and put its row into the scores file."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from spacy_koref.cli.experiments import start, update_scores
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


def measure(model: Path, corpus: Path) -> dict[str, Any]:
    nlp, treebank = spacy.load(model), model.parts[-3]
    _, settings = TREEBANKS[treebank]
    row = {"steps": nlp.config["training"]["max_steps"], **nlp.config.get("vars", {})}
    for name, split, gold_words in settings:
        row[name] = attachment(nlp, corpus / treebank / f"{split}.spacy", gold_words=gold_words)
    return row


if __name__ == "__main__":
    args = start(__doc__, corpus="a folder for each treebank")
    patterns = [f"{treebank}/*/{checkpoint}" for treebank, (checkpoint, _) in TREEBANKS.items()]
    update_scores(args, patterns, lambda model: measure(model, args.corpus))
