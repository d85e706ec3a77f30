"""Cross-validate the resolver on the gold corpora, with each of its parts left out in turn."""

import argparse
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words
from spacy.util import fix_random_seed, load_config, registry

from spacy_koref.annotation import DOC_ID, get_scope
from spacy_koref.coref.features.cues import CUE_GROUPS
from spacy_koref.coref.scoring import score_coref
from spacy_koref.corpora.readers.training import create_corpus

CORPORA = {"names": "ecmt", "people": "koconovel"}
VARIANTS: dict[str, dict[str, Any]] = {
    "rules alone": {},
    "everything": {},
    "no silver data": {"corpora.train.repeat": {"ecmt": 2, "silver": 0}},
    "no cues": {"components.coref.model.cues": []},
    **{
        f"no {group} cues": {"components.coref.model.cues": [g for g in CUE_GROUPS if g != group]}
        for group in CUE_GROUPS
    },
    "tagger's candidates only": {"components.coref.candidates": ["mentions"]},
    "no tagger's candidates": {"components.coref.candidates": ["entities", "phrases"]},
}


def fold_of(example: Example, folds: int) -> int:
    """A novel's passages, whose ids start with its number, stay together."""
    return int(example.reference.user_data[DOC_ID].partition("_")[0]) % folds


def train(nlp: Language, config: Any, examples: list[Example], silver: list[Example]) -> Any:
    """Train a resolver as `spacy train` would, on examples that are already analysed."""
    settings = dict(config["components"]["coref"])
    resolver = nlp.create_pipe(settings.pop("factory"), "coref", config=settings)
    resolver.initialize(lambda: examples)
    optimizer = registry.resolve({"made": config["training"]["optimizer"]})["made"]
    repeat = config["corpora"]["train"]["repeat"]
    gold = [eg for eg in examples for _ in range(repeat.get(CORPORA[get_scope(eg.reference)], 1))]

    def epochs() -> Iterator[Example]:
        while True:
            epoch = gold + random.sample(silver, round(len(silver) * repeat.get("silver", 1)))
            yield from random.sample(epoch, len(epoch))

    batches = minibatch_by_words(epochs(), size=config["training"]["batcher"]["size"])
    for batch in islice(batches, config["training"]["max_steps"]):
        resolver.update(batch, sgd=optimizer)
        optimizer.step_schedules()
    with resolver.model.use_params(optimizer.averages):
        weights = resolver.to_bytes(exclude=["vocab"])
    return resolver.from_bytes(weights, exclude=["vocab"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("config", "base", "corpus", "output"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--folds", type=int, default=2)
    parser.add_argument("--steps", type=int, default=300)
    parser.add_argument("--variants", nargs="*", choices=VARIANTS, default=list(VARIANTS))
    args = parser.parse_args()
    nlp = spacy.load(args.base)
    everything = list(create_corpus(args.corpus, annotate=nlp.pipe_names)(nlp))
    gold = [eg for eg in everything if get_scope(eg.reference) in CORPORA]
    silver = [eg for eg in everything if get_scope(eg.reference) not in CORPORA]
    results = {}
    for variant in args.variants:
        overrides = {"training.max_steps": args.steps, **VARIANTS[variant]}
        config = load_config(args.config, overrides=overrides).interpolate()
        for fold in range(args.folds):
            fix_random_seed(fold)
            if variant == "rules alone":
                resolver = nlp.create_pipe("koref_rule_coref")
            else:
                rest = [eg for eg in gold if fold_of(eg, args.folds) != fold]
                resolver = train(nlp, config, rest, silver)
            for example in gold:
                if fold_of(example, args.folds) == fold:
                    resolver(example.predicted)
        scopes = score_coref(gold, match="head")["coref_per_scope"]
        results[variant] = {
            name: round(100 * scopes[scope]["f"], 1) for scope, name in CORPORA.items()
        }
        print(variant, results[variant], flush=True)
    srsly.write_json(args.output, {"folds": args.folds, "steps": args.steps, "conll_f1": results})


if __name__ == "__main__":
    main()
