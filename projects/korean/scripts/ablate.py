"""Train the resolver on parts of the corpus and without each of its parts, and score it on dev."""

import argparse
import random
from collections import defaultdict, deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import spacy
import srsly
from spacy.language import Language
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words
from spacy.util import fix_random_seed, load_config, registry

from spacy_koref.annotation import FULL_SCOPE, get_scope
from spacy_koref.coref.scoring import score_coref
from spacy_koref.corpora.readers.training import create_corpus, repeated

BASE = ["tok2vec", "parser", "ner"]
OTHER_CORPORA = {"names": "ecmt", "people": "koconovel"}


class Variant(NamedTuple):
    share: float  # of each corpus's documents
    settings: dict[str, Any] = {}
    has_other_corpora: bool = True


VARIANTS = {
    "a ninth": Variant(1 / 9),
    "a third": Variant(1 / 3),
    "a ninth, one round": Variant(1 / 9, {"components.coref.model.rounds": 1}),
    "a ninth, our corpus alone": Variant(1 / 9, has_other_corpora=False),
}


def analysed(nlp: Language, examples: list[Example]) -> list[Example]:
    """The same examples, once the encoder, the parser and the entity tagger have read them."""
    for name in BASE:
        deque(nlp.get_pipe(name).pipe(example.predicted for example in examples), maxlen=0)
    return examples


def train(nlp: Language, config: Any, examples: list[Example], epochs: int) -> Any:
    """Train a resolver as `spacy train` would, on examples that are already analysed."""
    settings = dict(config["components"]["coref"])
    resolver = nlp.create_pipe(settings.pop("factory"), "coref", config=settings)
    resolver.initialize(lambda: examples)
    repeat = config["corpora"]["train"]["repeat"]

    files = defaultdict(list)
    for example in examples:
        files[OTHER_CORPORA.get(get_scope(example.reference), "modern")].append(example)

    def shuffled() -> Iterator[Example]:
        for _ in range(epochs):
            epoch = [eg for name, own in files.items() for eg in repeated(own, repeat, name)]
            yield from random.sample(epoch, len(epoch))

    batches = list(minibatch_by_words(shuffled(), size=config["training"]["batcher"]["size"]))
    config["training"]["optimizer"]["learn_rate"]["total_steps"] = len(batches)
    optimizer = registry.resolve({"made": config["training"]["optimizer"]})["made"]
    for batch in batches:
        resolver.update(batch, sgd=optimizer)
        optimizer.step_schedules()
    return resolver


def score(resolver: Any, dev: list[Example]) -> dict[str, float]:
    docs = resolver.pipe(example.predicted.copy() for example in dev)
    scores = score_coref([Example(doc, eg.reference) for doc, eg in zip(docs, dev)], match="head")
    figures = {name: scores[name] for name in ("coref_genre_f", "dropped_f", "quotes_f")}
    figures |= {
        name: scores["coref_per_scope"][scope]["f"] for scope, name in OTHER_CORPORA.items()
    }
    return {name: round(100 * figure, 1) for name, figure in figures.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("config", "base", "corpus", "output"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--variants", nargs="*", choices=VARIANTS, default=list(VARIANTS))
    args = parser.parse_args()
    nlp = spacy.load(args.base, enable=BASE)
    everything, dev = (list(create_corpus(args.corpus / split)(nlp)) for split in ("train", "dev"))
    random.Random(0).shuffle(everything)
    largest = max(VARIANTS[name].share for name in args.variants)
    analysed(nlp, everything[: round(largest * len(everything))] + dev)
    results = {}
    for name in args.variants:
        share, settings, has_other_corpora = VARIANTS[name]
        part = everything[: round(share * len(everything))]
        ours = [example for example in part if get_scope(example.reference) == FULL_SCOPE]
        config = load_config(args.config, overrides=settings).interpolate()
        fix_random_seed(0)
        resolver = train(nlp, config, part if has_other_corpora else ours, args.epochs)
        results[name] = {"documents": len(ours), **score(resolver, dev)}
        print(name, results[name], flush=True)
        srsly.write_json(args.output, {"epochs": args.epochs, "scores": results})


if __name__ == "__main__":
    main()
