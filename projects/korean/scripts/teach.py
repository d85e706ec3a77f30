"""Measure what the default entity tagger and resolver gain from the large pipeline's labels.

Each trains a little further twice: on gold alone, and on gold with Wikipedia that the teacher
labelled. Both runs have the same number of steps, and are scored on dev.
"""

import argparse
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import spacy
import srsly
from ablate import analysed, score
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words
from spacy.util import fix_random_seed
from thinc.api import Adam, warmup_linear

import spacy_koref
from spacy_koref.annotation import FULL_SCOPE, MENTIONS_KEY, set_scope
from spacy_koref.corpora import read_articles
from spacy_koref.corpora.readers.training import create_corpus
from spacy_koref.ner.scoring import score_entities

OPENING_CHARACTERS, KEY_CHARACTERS = 1200, 20
BATCH_TOKENS, RATE = 2000, 0.0007
WITHOUT_TAGGER = {"components.coref.candidates": ["entities", "phrases"]}


def unseen_openings(articles: Path, known: str, words: int) -> Iterator[str]:
    for article in read_articles(articles):
        opening = article.text[:OPENING_CHARACTERS].rpartition("\n")[0]
        if len(opening) > OPENING_CHARACTERS / 3 and opening[:KEY_CHARACTERS] not in known:
            yield opening
            if (words := words - len(opening.split())) <= 0:
                return


def as_gold(doc: Doc) -> Doc:
    """Our corpus marks the mentions that are in chains."""
    doc.spans[MENTIONS_KEY] = sorted(m for chain in doc._.coref_clusters for m in chain)
    doc.tensor = doc.tensor[:0].copy()
    set_scope(doc, FULL_SCOPE)
    return doc


def train_further(name: str, examples: list[Example], steps: int) -> Any:
    def shuffled() -> Iterator[Example]:
        while True:
            yield from random.sample(examples, len(examples))

    fix_random_seed(0)
    settings = {f"components.{name}.model.precision": "float32", **WITHOUT_TAGGER}
    component = spacy.load("spacy_koref", config=settings).get_pipe(name)
    optimizer = Adam(warmup_linear(RATE, steps // 10, steps), beta2=0.98, use_averages=False)
    for batch in islice(minibatch_by_words(shuffled(), size=BATCH_TOKENS), steps):
        component.update(batch, sgd=optimizer)
        optimizer.step_schedules()
    return component


def score_tagger(tagger: Any, dev: list[Example]) -> dict[str, float]:
    docs = [example.predicted.copy() for example in dev]
    for doc in docs:
        doc.ents = []
    examples = [Example(doc, eg.reference) for doc, eg in zip(tagger.pipe(docs), dev)]
    return {"ents_f": round(100 * score_entities(examples)["ents_f"], 1)}


def read(nlp: Language, path: Path) -> list[Example]:
    examples = list(create_corpus(path)(nlp))
    return random.Random(0).sample(examples, len(examples))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("corpus", "articles", "output"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--words", type=int, default=60_000)
    parser.add_argument("--steps", type=int, default=300)
    args = parser.parse_args()
    nlp = spacy.load("spacy_koref", config=WITHOUT_TAGGER)
    teacher = spacy_koref.load(size="large", exclude=["amr"])
    chains = {split: read(nlp, args.corpus / "coref" / split) for split in ("train", "dev", "test")}
    known = "\n".join(example.text for split in chains.values() for example in split)
    labelled = map(as_gold, teacher.pipe(unseen_openings(args.articles, known, args.words)))
    taught = analysed(nlp, [Example(nlp.make_doc(doc.text), doc) for doc in labelled])
    entities = (args.corpus / folder / "klue-ner.spacy" for folder in ("entities", "syntax/dev"))
    tasks = {
        "ner": (*(read(nlp, path) for path in entities), score_tagger),
        "coref": (chains["train"], chains["dev"], score),
    }
    results: dict[str, dict[str, float]] = {"as it is": {}, "gold": {}, "gold and taught": {}}
    for name, (train, dev, scorer) in tasks.items():
        gold, dev = analysed(nlp, train[: len(train) // 3]), analysed(nlp, dev)
        results["as it is"] |= scorer(nlp.get_pipe(name), dev)
        for variant, examples in (("gold", gold), ("gold and taught", gold + taught)):
            results[variant] |= scorer(train_further(name, examples, args.steps), dev)
        print(results, flush=True)
    srsly.write_json(args.output, {"words": args.words, "steps": args.steps, "scores": results})


if __name__ == "__main__":
    main()
