"""Score the best model of each training run on dev and test, and time it on the dev texts."""

import time
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from spacy_koref.cli.experiments import start, update_scores
from spacy_koref.corpora.readers.training import create_corpus


def measure(nlp: Language, corpus: Path) -> dict[str, Any]:
    figures = dict(nlp.config.get("vars", {}))  # the transformer, if there is one
    for split in ("test", "dev"):
        examples = list(create_corpus(corpus / f"{split}.spacy")(nlp))
        figures[split] = round(100 * nlp.evaluate(examples)["smatch_f"], 1)
    began = time.perf_counter()
    docs = list(nlp.pipe(example.text for example in examples))
    seconds = time.perf_counter() - began
    figures["sentences_a_second"] = round(sum(len(list(doc.sents)) for doc in docs) / seconds)
    return figures


if __name__ == "__main__":
    args = start(__doc__, corpus="dev.spacy and test.spacy")
    update_scores(args, ["*/model-best"], lambda model: measure(spacy.load(model), args.corpus))
