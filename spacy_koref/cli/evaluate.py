"""`koref evaluate`: score a pipeline, or a file of predictions, against gold."""

import json
from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from .. import blank
from ..amr.scoring import score_graphs
from ..annotation import DOC_ID, get_mentions, has_coreference
from ..annotation.graphs import get_records
from ..annotation.references import DROPPED_KEY, QUOTES_KEY
from ..batch.loading import load_pipeline, performs
from ..batch.settings import Pipeline
from ..coref.scoring import score_coref
from ..corpora.convert import without_particles
from ..corpora.errors import CorpusError
from ..corpora.files import blaming
from ..corpora.pairing import pair_up
from ..mentions.scoring import score_mentions
from ..ner.scoring import score_entities
from ..parser.scoring import score_attachment
from .analyze import pipeline_of
from .annotated import analyse, check_prediction_options, read_gold, read_predictions
from .arguments import UsageError, say
from .scores import as_table

# For each task: whether a Doc is annotated for it, and its scorer.
_TASKS: dict[str, tuple[Callable[[Doc], Any], Callable[..., dict[str, Any]]]] = {
    "parser": (lambda doc: len(doc) and doc.has_annotation("DEP"), score_attachment),
    "ner": (lambda doc: len(doc) and doc.has_annotation("ENT_IOB"), score_entities),
    "mentions": (has_coreference, score_mentions),
    "coref": (has_coreference, score_coref),
    "amr": (get_records, score_graphs),
}
# What not every resolver finds, by the prefix of its scores.
_REFERENCES = {"dropped": DROPPED_KEY, "quotes": QUOTES_KEY}


def run(args: Namespace) -> int:
    if args.predictions and (args.unseen or args.pipeline != Pipeline.name):
        raise UsageError("--predictions runs no pipeline, so --pipeline and --unseen do not apply.")
    check_prediction_options(args)
    korean, losses = blank(), Counter[str]()
    golds = read_gold(args, korean.vocab, losses, scope=args.scope, drop_syntax=args.drop_syntax)
    if args.trim_particles:
        golds = [without_particles(gold, korean.tokenizer(gold.text), losses) for gold in golds]
    if not (marked := _annotated_tasks(golds)):
        raise CorpusError(args.gold, None, "holds no annotation to score")
    if args.predictions:
        examples, offered = _from_file(args, golds, korean, losses)
    else:
        examples, offered = _from_pipeline(args, golds, marked)
    if not (tasks := [task for task in marked if task in offered]):
        system = args.predictions or args.pipeline
        raise ValueError(f"{system} has nothing of what the gold marks: {', '.join(marked)}.")
    for what, count in sorted(losses.items()):
        say(f"{what}: {count:,}")
    lacking = _lacking_references(examples)
    if unscored := [task for task in marked if task not in offered] + list(lacking.values()):
        say(f"not scored, because there is no prediction for it: {', '.join(unscored)}")
    _warn_of_conventions(examples, tasks, korean)
    scores: dict[str, Any] = {"documents": len(examples)}
    if {"mentions", "coref"} & set(tasks):
        scores |= {"match": args.match, "singletons": args.singletons}
    for task in tasks:
        scores |= _TASKS[task][1](examples, match=args.match, singletons=args.singletons)
    scores |= {name: None for name in scores if name.partition("_")[0] in lacking}
    print(json.dumps(scores, ensure_ascii=False) if args.json else as_table(scores))
    return 0


def _annotated_tasks(docs: list[Doc]) -> list[str]:
    return [task for task, (is_marked, _) in _TASKS.items() if any(map(is_marked, docs))]


def _lacking_references(examples: list[Example]) -> dict[str, str]:
    return {
        name: key
        for name, key in _REFERENCES.items()
        if any(key in example.reference.spans for example in examples)
        and not any(key in example.predicted.spans for example in examples)
    }


def _from_file(
    args: Namespace, golds: list[Doc], korean: Language, losses: Counter[str]
) -> tuple[list[Example], list[str]]:
    found = read_predictions(args, korean.vocab, losses)
    offered = _annotated_tasks(found)
    pairs = pair_up(found, golds, losses)
    if args.trim_particles:
        pairs = [
            (without_particles(doc, korean.tokenizer(doc.text), Counter()), gold)
            for doc, gold in pairs
        ]
    return [Example(*pair) for pair in pairs], offered


def _from_pipeline(
    args: Namespace, golds: list[Doc], marked: list[str]
) -> tuple[list[Example], list[str]]:
    nlp = load_pipeline(pipeline_of(args), marked)
    golds = _check_training_ids(nlp, golds, leave_out=args.unseen)
    examples = [Example(doc, gold) for doc, gold in zip(analyse(nlp, golds), golds, strict=True)]
    return examples, [task for task in marked if performs(nlp, task)]


def _check_training_ids(nlp: Language, golds: list[Doc], *, leave_out: bool) -> list[Doc]:
    path = nlp.path and Path(nlp.path) / "training_ids.json.gz"
    if not (path and path.exists()):
        if leave_out:
            raise ValueError("--unseen needs a training_ids.json.gz in the pipeline's folder.")
        return golds
    with blaming(path):
        trained_on: Any = srsly.read_gzip_json(path)
    corpus_of = {id: corpus for corpus, ids in trained_on.items() for id in ids}
    unseen = [gold for gold in golds if gold.user_data.get(DOC_ID) not in corpus_of]
    if len(unseen) == len(golds):
        return golds
    seen = [id for gold in golds if (id := gold.user_data.get(DOC_ID)) in corpus_of]
    corpora = ", ".join(sorted({corpus_of[id] for id in seen}))
    what = f"{len(seen):,} of {len(golds):,} documents have ids that the pipeline trained on"
    what += f" ({corpora}; the first is {seen[0]!r})"
    if not leave_out:
        say(f"warning: {what}, so the scores may be too high. --unseen leaves them out.")
        return golds
    if not unseen:
        raise ValueError(f"{what}, so none is left to score.")
    say(f"{what}, and are left out.")
    return unseen


def _warn_of_conventions(examples: list[Example], tasks: list[str], korean: Language) -> None:
    """Scores that are low for a difference of convention should not pass for errors."""
    if "parser" in tasks:
        known = {token.dep_ for example in examples for token in example.predicted}
        labels = [t.dep_ for example in examples for t in example.reference if t.head != t]
        if sum(label in known for label in labels) < len(labels) / 2:
            say("warning: the gold's arcs follow another scheme. --drop-syntax leaves them out.")
    if "mentions" in tasks or "coref" in tasks:
        gold = _share_with_particles([example.reference for example in examples[:20]], korean)
        found = _share_with_particles([example.predicted for example in examples[:20]], korean)
        if gold - found > 0.2:
            say("warning: the gold's mentions include their particles. Give --trim-particles.")


def _share_with_particles(docs: list[Doc], korean: Language) -> float:
    count = total = 0
    for doc in docs:
        tokens = korean.tokenizer(doc.text)
        ends = {token.idx + len(token) for token in tokens if token.tag_.startswith("J")}
        mentions = get_mentions(doc)
        count += sum(mention.end_char in ends for mention in mentions)
        total += len(mentions)
    return count / max(total, 1)
