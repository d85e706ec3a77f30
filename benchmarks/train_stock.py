"""Train stock spaCy on the bundle's gold data and tokens. Each component has its own encoder."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import spacy
from spacy.cli.init_config import init_config
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin

import spacy_koref
from spacy_koref.corpora import read_klue_dp, read_klue_ner
from spacy_koref.parser.gold import gold_arcs
from spacy_koref.parser.layout import find_words, write_tree
from spacy_koref.words import sentence_starts

KOREAN = spacy_koref.blank()


def read_morpheme_trees(path: Path) -> Iterable[Doc]:
    """spaCy's parser links tokens, so it gets the trees as our parser writes them."""
    for gold in read_klue_dp(path, KOREAN.vocab):
        doc = KOREAN.make_doc(gold.text)
        for token in doc:
            token.is_sent_start = token.i == 0
        words = find_words(doc, "eojeol", sentence_starts(doc))
        heads, labels = gold_arcs(doc, words, gold)
        write_tree(doc, words, heads, np.array([*map(doc.vocab.strings.add, labels)], np.uint64))
        yield doc


def train_component(
    name: str, read: Callable[[Path], Iterable[Doc]], corpus: Path, steps: int, output: Path
) -> None:
    output.mkdir(parents=True, exist_ok=True)
    config = init_config(lang="xx", pipeline=[name], optimize="efficiency")
    config["nlp"]["tokenizer"] = KOREAN.config["nlp"]["tokenizer"]
    config["training"] |= {"max_steps": steps, "eval_frequency": min(steps, 1000)}
    for split in ("train", "dev"):
        DocBin(docs=read(corpus / f"{split}.tsv")).to_disk(path := output / f"{split}.spacy")
        config["corpora"][split] = {"@readers": "spacy_koref.Corpus.v1", "path": str(path)}
    config.to_disk(output / "config.cfg")
    train(output / "config.cfg", output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("downloads", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--ner-steps", type=int, required=True)
    parser.add_argument("--parser-steps", type=int, required=True)
    args = parser.parse_args()
    nlp = spacy_koref.blank()
    for name, read, corpus, steps in [
        ("parser", read_morpheme_trees, "klue-dp", args.parser_steps),
        ("ner", lambda path: read_klue_ner(path, KOREAN.vocab), "klue-ner", args.ner_steps),
    ]:
        train_component(name, read, args.downloads / corpus, steps, args.output / name)
        trained = spacy.load(args.output / name / "model-best")
        trained.replace_listeners("tok2vec", name, ["model.tok2vec"])
        nlp.add_pipe(name, source=trained)
    nlp.to_disk(args.output / "stock")


if __name__ == "__main__":
    main()
