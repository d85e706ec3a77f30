"""Score a pipeline from raw text on each dev and test corpus, leaving out what it trained on."""

import argparse
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.training import Example

from spacy_koref.annotation import DOC_ID, GENRE
from spacy_koref.coref.calibration import reliability
from spacy_koref.corpora.readers.training import create_corpus
from spacy_koref.large import load_large

STAGE_COMPONENTS = {
    "syntax": ["tok2vec", "parser", "ner"],
    "coref": ["tok2vec", "parser", "ner", "mentions", "coref"],
    "amr": ["tok2vec", "parser", "ner", "amr"],
}
REPORTED = ("ents_f", "dep_", "mentions_f", "coref_", "dropped_", "quotes_", "smatch_f")


def figures(nlp: Language, examples: list[Example]) -> dict[str, Any]:
    scores = nlp.evaluate(examples) if examples else {}
    return {"documents": len(examples)} | {
        name: round(100 * score, 1)
        for name, score in scores.items()
        if name.startswith(REPORTED) and isinstance(score, float) and "macro" not in name
    }


def details(nlp: Language, examples: list[Example]) -> dict[str, Any]:
    """For our own corpus: each genre's figures, and how well the scores are calibrated."""
    genres: dict[str, list[Example]] = {}
    for example in examples:
        genres.setdefault(example.reference.user_data[GENRE], []).append(example)
    docs = nlp.pipe(example.predicted.copy() for example in examples)
    return {
        "genres": {genre: figures(nlp, own) for genre, own in sorted(genres.items())},
        "calibration": reliability(Example(doc, eg.reference) for doc, eg in zip(docs, examples)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("pipeline", "corpus", "output"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--gpu-id", type=int, default=-1)
    parser.add_argument("--default", type=Path, help="what the pipeline builds on, if it is large")
    args = parser.parse_args()
    if args.gpu_id >= 0:
        spacy.require_gpu(args.gpu_id)
    nlp = load_large(args.pipeline, args.default) if args.default else spacy.load(args.pipeline)
    trained_on = srsly.read_gzip_json(args.pipeline / "training_ids.json.gz")
    results = {}
    for stage, components in STAGE_COMPONENTS.items():
        for split, suffix in (("dev", ""), ("test", "-test")):
            for path in sorted((args.corpus / stage / split).glob("*.spacy")):
                seen, examples = set(trained_on.get(path.stem, ())), list(create_corpus(path)(nlp))
                unseen = [eg for eg in examples if eg.reference.user_data[DOC_ID] not in seen]
                with nlp.select_pipes(enable=components):
                    found = figures(nlp, unseen) | {"left_out": len(examples) - len(unseen)}
                    print(path.stem + suffix, found)
                    if split == "test":
                        found |= details(nlp, unseen)
                results[path.stem + suffix] = found
    srsly.write_json(args.output, results)


if __name__ == "__main__":
    main()
