"""Cross-validate the SVM and the pointer model, with gold and with rule-based mentions."""

import argparse
import json
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import spacy
from resolvers import resolve_by_pointer, resolve_by_svm
from sklearn.model_selection import GroupKFold
from spacy.language import Language
from spacy.training import Example

from spacy_koref.annotation import DOC_ID, MENTIONS_KEY
from spacy_koref.coref.gold_mentions import GOLD_MENTIONS_KEY, add_gold_mentions
from spacy_koref.coref.scoring import score_coref
from spacy_koref.corpora.readers.training import create_corpus
from spacy_koref.mentions.scoring import score_mentions

Folds = list[tuple[list[Example], list[Example]]]
CORPORA = {"ecmt": "ECMT", "koconovel": "KoCoNovel"}
MENTIONS = {"gold": GOLD_MENTIONS_KEY, "predicted": MENTIONS_KEY}
ANALYSIS = ["tok2vec", "parser", "ner", "mentions"]


def analyse(nlp: Language, folder: Path) -> list[Example]:
    examples = list(create_corpus(folder, annotate=ANALYSIS)(nlp))
    for example in examples:
        add_gold_mentions(example)
    return sorted(examples, key=lambda example: example.reference.user_data[DOC_ID])


def split(examples: list[Example], count: int) -> Folds:
    """No work is on both sides: a passage's id is its novel's number, "_" and its own."""
    works = [example.reference.user_data[DOC_ID].partition("_")[0] for example in examples]
    return [
        ([examples[i] for i in train], [examples[i] for i in test])
        for train, test in GroupKFold(count).split(works, groups=works)
    ]


def cross_validate(resolve: Callable[..., None], folds: Folds, mentions_key: str) -> dict[str, Any]:
    """Score the held-out predictions of all folds as one corpus."""
    for train, test in folds:
        resolve(train, [example.predicted for example in test], mentions_key=mentions_key)
    pooled = score_coref([example for _, test in folds for example in test], match="head")
    scores = {name: _percent(pooled[f"coref_{name}_f"]) for name in ("muc", "b3", "ceafe", "conll")}
    means = [_percent(score_coref(test, match="head")["coref_conll_f"]) for _, test in folds]
    return {**scores, "lowest_fold": min(means), "highest_fold": max(means)}


def _percent(score: float) -> float:
    return round(100 * score, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="holds a folder of .spacy files for each corpus")
    parser.add_argument("output", type=Path, help="the JSON file to write")
    parser.add_argument("--base", default="spacy_koref", help="has tok2vec, parser and ner")
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--pointer-steps", type=int, default=250)
    args = parser.parse_args()
    if args.folds < 2 or args.pointer_steps < 1:
        parser.error("--folds is at least 2, and --pointer-steps at least 1")

    nlp = spacy.load(args.base, exclude=["mentions", "coref", "amr"])
    nlp.add_pipe("koref_rule_mentions", "mentions")
    models: dict[str, Callable[..., None]] = {
        "SVM": resolve_by_svm,
        "pointer": partial(resolve_by_pointer, steps=args.pointer_steps),
    }
    corpora, rows = {}, []
    for folder, corpus in CORPORA.items():
        examples = analyse(nlp, args.corpus / folder)
        detection = score_mentions(examples, match="head")
        corpora[corpus] = {"documents": len(examples)} | {
            name: _percent(score) for name, score in detection.items()
        }
        folds = split(examples, args.folds)
        for mentions, model in product(MENTIONS, models):
            scores = cross_validate(models[model], folds, MENTIONS[mentions])
            rows.append({"corpus": corpus, "mentions": mentions, "model": model, **scores})
            print(json.dumps(rows[-1]), flush=True)
    settings = {"folds": args.folds, "pointer_steps": args.pointer_steps, "match": "head"}
    report = {**settings, "corpora": corpora, "rows": rows}
    args.output.write_text(json.dumps(report, indent=1) + "\n", encoding="utf8")


if __name__ == "__main__":
    main()
