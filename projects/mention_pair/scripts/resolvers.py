"""Train each resolver as its config says, on examples that are analysed already.

`spacy train` would analyse the corpus again for every fold.
"""

import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed, load_config, registry

import spacy_koref

CONFIGS = Path(__file__).resolve().parents[3] / "configs"


def resolve_by_svm(train: list[Example], test: list[Doc], *, mentions_key: str) -> None:
    config = load_config(CONFIGS / "mention_pair.cfg", interpolate=True)
    resolver = _add_resolver(spacy_koref.blank(), config, mentions_key)
    resolver.initialize(lambda: train, **config["initialize"]["components"]["coref"])
    for doc in test:
        resolver(doc)


def resolve_by_pointer(
    train: list[Example], test: list[Doc], *, mentions_key: str, steps: int
) -> None:
    overrides = {
        "training.max_steps": steps,
        "components.coref.model.tok2vec.width": test[0].tensor.shape[1],
    }
    config = load_config(CONFIGS / "coref_pointer.cfg", overrides, interpolate=True)
    fix_random_seed(config["system"]["seed"])
    training = registry.resolve({key: config["training"][key] for key in ("batcher", "optimizer")})
    optimizer = training["optimizer"]
    resolver = _add_resolver(spacy_koref.blank(), config, mentions_key)
    resolver.initialize(lambda: train)
    for batch in islice(training["batcher"](_epochs(train)), steps):
        resolver.update(batch, sgd=optimizer)
        optimizer.step_schedules()
    with resolver.model.use_params(optimizer.averages):
        resolver.set_annotations(test, resolver.predict(test))


def _add_resolver(nlp: Language, config: dict[str, Any], mentions_key: str) -> Any:
    settings = {**config["components"]["coref"], "mentions_key": mentions_key}
    return nlp.add_pipe(settings.pop("factory"), "coref", config=settings)


def _epochs(examples: list[Example]) -> Iterator[Example]:
    while True:
        yield from random.sample(examples, len(examples))
