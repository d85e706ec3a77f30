"""Train one small AMR network on the corpus, and on a teacher's probabilities for other text."""

import argparse
import random
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import DocBin
from spacy.util import fix_random_seed, minibatch
from spacy.vocab import Vocab
from thinc.api import Adam, warmup_linear, xp2torch
from torch import Tensor, cat
from widen import copy_weights, with_components

from spacy_koref.amr.anchored.imitation import Advice, advise, imitation_loss
from spacy_koref.amr.component import gold_pairs
from spacy_koref.amr.embedding import frequent, token_features
from spacy_koref.amr.graph import Graph
from spacy_koref.amr.names import fold_names
from spacy_koref.amr.sentence import Sentence, read_sentence
from spacy_koref.corpora import read_penman
from spacy_koref.corpora.readers.training import create_corpus
from spacy_koref.glue.model import get_shim

SOURCES = ("syntax/train/klue-ner", "coref/train/modern")
WORDS = range(4, 31)
STUDENT = {"members": 1, "dropout": 0.1, "scout": True}
TAUGHT_A_STEP, GOLD_A_STEP, TOKENS_A_STEP = 20, 3, 600
LEAST_FEATURE_COUNT = 8
REPORT_EVERY = 1000
Item = TypeVar("Item")


def sentences_of(nlp: Language, path: Path) -> Iterator[str]:
    """Up to three of each text, in a random order."""
    texts = [doc.text for doc in DocBin().from_disk(path).get_docs(Vocab())]
    for text in random.sample(texts, len(texts)):
        own = [sentence.text.strip() for sentence in nlp.make_doc(text).sents]
        own = [sentence for sentence in own if len(sentence.split()) in WORDS]
        yield from random.sample(own, min(len(own), 3))


def rows_of(table: Any, sentence: Sentence) -> Tensor:
    return xp2torch(table[np.array([morpheme.position for morpheme in sentence])])


def ask(teacher: Language, texts: list[str]) -> Iterator[tuple[Tensor, Advice]]:
    """Each sentence's vectors from the small encoder, and what the teacher makes of it."""
    model = teacher.get_pipe("amr").model
    for docs in minibatch(teacher.pipe(texts, disable=["amr"]), 64):
        sentences = [read_sentence(doc[:]) for doc in docs]
        vectors = cat([*map(rows_of, model.get_ref("tok2vec").predict(docs), sentences)])
        with get_shim(model).running(is_train=False) as module:
            advice = advise(module, vectors, sentences)
        yield from ((rows_of(d.tensor, a.sentence), a) for d, a in zip(docs, advice) if a)


def make_student(teacher: Language, sentences: list[Sentence]) -> Language:
    """It has the teacher's lexicon and labels, and an embedding for more words."""
    components = dict(teacher.config.interpolate()["components"])
    model = components["amr"]["model"]
    model.update(STUDENT, tok2vec=model["tok2vec"]["beside"])
    nlp = with_components(teacher, {name: components[name] for name in teacher.pipe_names})
    for name, component in teacher.pipeline[:-1]:
        copy_weights(component, nlp.get_pipe(name))
    theirs, own = teacher.get_pipe("amr"), nlp.get_pipe("amr")
    own.cfg.update(theirs.cfg)
    sizes = get_shim(theirs.model).cfg | {"input_width": model["tok2vec"]["width"]}
    met = (feature for each in sentences for row in token_features(each) for feature in row)
    features = {*sizes["sets"]["token_features"], *frequent(met, LEAST_FEATURE_COUNT)}
    sizes["sets"] = {**sizes["sets"], "token_features": sorted(features)}
    get_shim(own.model).build(**sizes)
    return nlp


def batches(items: Sequence[Item], size: int) -> Iterator[list[Item]]:
    while True:
        yield from minibatch(random.sample(items, len(items)), size)


def read_gold(nlp: Language, path: Path) -> list[tuple[Tensor, Sentence, Graph]]:
    return [
        (rows_of(example.predicted.tensor, sentence), sentence, fold_names(graph))
        for example in create_corpus(path, annotate=nlp.pipe_names[:-1])(nlp)
        for sentence, graph in gold_pairs(example)
    ]


def train(nlp: Language, taught: list[tuple[Tensor, Advice]], corpus: Path, steps: int) -> None:
    shim = get_shim(nlp.get_pipe("amr").model)
    optimizer = Adam(warmup_linear(0.004, 100, steps), beta2=0.98, use_averages=False)
    gold, dev = read_gold(nlp, corpus / "amr/train"), create_corpus(corpus / "amr/dev")
    for step, advised, labelled in zip(
        range(1, steps + 1), batches(taught, TAUGHT_A_STEP), batches(gold, GOLD_A_STEP)
    ):
        vectors, advice = map(list, zip(*advised))
        gold_vectors, sentences, graphs = map(list, zip(*labelled))
        with shim.running(is_train=True) as module:
            loss = imitation_loss(module, cat(vectors), advice)
            loss = loss + module.sentence_loss(cat(gold_vectors), sentences, graphs)
        (loss / TOKENS_A_STEP).backward()
        shim.finish_update(optimizer)
        optimizer.step_schedules()
        if step % REPORT_EVERY == 0 or step == steps:
            print(f"{step} steps: dev Smatch {nlp.evaluate(dev(nlp))['smatch_f']:.2%}", flush=True)


def choose_texts(nlp: Language, corpus: Path, amr: Path, count: int) -> list[str]:
    # The AMR corpus also draws on Wikipedia and the news.
    in_corpus = {doc.text for path in amr.glob("*.txt") for doc in read_penman(path, nlp.vocab)}
    texts = []
    for source in SOURCES:
        found = sentences_of(nlp, corpus / f"{source}.spacy")
        texts += islice((text for text in found if text not in in_corpus), count)
    return texts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", type=Path)
    parser.add_argument("corpus", type=Path, help="what convert.py wrote")
    parser.add_argument("amr", type=Path, help="holds the PENMAN files of every split")
    parser.add_argument("output", type=Path)
    parser.add_argument("--sentences", type=int, required=True, help="from each other corpus")
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--gpu-id", type=int, default=-1)
    args = parser.parse_args()
    if args.gpu_id >= 0:
        spacy.require_gpu(args.gpu_id)
    fix_random_seed(0)
    teacher = spacy.load(args.teacher)
    taught = list(ask(teacher, choose_texts(teacher, args.corpus, args.amr, args.sentences)))
    fix_random_seed(0)
    nlp = make_student(teacher, [advice.sentence for _, advice in taught])
    train(nlp, taught, args.corpus, args.steps)
    nlp.to_disk(args.output)


if __name__ == "__main__":
    main()
