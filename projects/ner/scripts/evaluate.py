"""Record each run's entity F1: on dev as training found it, and on test if there is one."""

from functools import partial
from pathlib import Path

import spacy
from spacy.training import Corpus
from spacy.util import load_config, load_meta

from spacy_koref.cli.experiments import start, update_scores


def measure(model: Path, corpus: Path) -> dict[str, float]:
    figures = {
        "steps": load_config(model / "config.cfg")["training"]["max_steps"],
        "dev": round(100 * load_meta(model / "meta.json")["performance"]["ents_f"], 2),
    }
    if (test := corpus / model.parts[-3] / "test.spacy").exists():
        nlp = spacy.load(model)
        examples = list(Corpus(test, gold_preproc=True)(nlp))
        figures["test"] = round(100 * nlp.evaluate(examples)["ents_f"], 2)
    return figures


if __name__ == "__main__":
    args = start(__doc__, corpus="CORPUS/test.spacy")
    update_scores(args, ["*/*/model-best"], partial(measure, corpus=args.corpus), sort_keys=True)
