"""Score the mention tagger, and each trained resolver on its mentions, as CODI-CRAC did."""

import json
import sys
from collections.abc import Sequence
from typing import Any

import spacy
from spacy.tokens import DocBin
from spacy.training import Example

from spacy_koref.cli.experiments import start
from spacy_koref.coref.scoring import score_coref
from spacy_koref.corpora.readers.gold_tokens import copy_tokens
from spacy_koref.mentions.scoring import score_mentions

RESOLVERS = ("pointer", "first-match", "ranker")


def percent(scores: dict[str, Any], key: str, names: Sequence[str]) -> dict[str, float]:
    return {name: round(100 * scores[key.format(name)], 1) for name in names}


def main() -> None:
    args = start(__doc__, corpus="a .spacy file for each domain")
    if not (tagger := args.training / "mentions/model-best").is_dir():
        sys.exit(f"error: there is no trained mention tagger at {tagger}")
    if not (paths := sorted(args.corpus.glob("*.spacy"))):
        sys.exit(f"error: there is no .spacy file in {args.corpus}")
    nlp = spacy.load(tagger)
    as_paper = spacy.load(
        tagger, vocab=nlp.vocab, config={"components.mentions.model.balance": False}
    )
    encoder = nlp.config.interpolate()["components"]["mentions"]["model"]["tok2vec"]
    report: dict[str, Any] = {"transformer": encoder.get("name"), "mentions": {}, "balanced": {}}
    domains = {}
    for path in paths:
        golds = list(DocBin().from_disk(path).get_docs(nlp.vocab))
        for row, pipeline in (("mentions", as_paper), ("balanced", nlp)):
            examples = list(map(Example, pipeline.pipe(map(copy_tokens, golds)), golds))
            report[row][path.stem] = percent(score_mentions(examples), "mentions_{}", "prf")
        domains[path.stem] = examples
    for name in RESOLVERS:
        if not (model := args.training / name / "model-best").is_dir():
            continue
        # The mentions are on the Docs already, and each resolver replaces the last one's chains.
        nlp = spacy.load(model, vocab=nlp.vocab, exclude=["mentions"])
        report[name] = {}
        for domain, examples in domains.items():
            docs = nlp.pipe(example.predicted for example in examples)
            resolved = [Example(doc, example.reference) for doc, example in zip(docs, examples)]
            scores = score_coref(resolved, match="exact", singletons=True)
            report[name][domain] = percent(scores, "coref_{}_f", ("muc", "b3", "ceafe", "conll"))
    args.scores.write_text(json.dumps(report, indent=2) + "\n", encoding="utf8")


if __name__ == "__main__":
    main()
