"""Score a pipeline from raw text on each dev corpus, leaving out the documents it trained on."""

import argparse
from pathlib import Path

import spacy
import srsly

from spacy_koref.annotation import DOC_ID
from spacy_koref.corpora.readers.training import create_corpus

STAGE_COMPONENTS = {
    "syntax": ["tok2vec", "parser", "ner"],
    "coref": ["tok2vec", "parser", "ner", "mentions", "coref"],
    "amr": ["tok2vec", "parser", "ner", "amr"],
}
REPORTED = ("ents_f", "dep_", "mentions_f", "coref_", "dropped_f", "quotes_f", "smatch_f")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("pipeline", "corpus", "output"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--gpu-id", type=int, default=-1)
    args = parser.parse_args()
    if args.gpu_id >= 0:
        spacy.require_gpu(args.gpu_id)
    nlp = spacy.load(args.pipeline)
    trained_on = srsly.read_gzip_json(args.pipeline / "training_ids.json.gz")
    results = {}
    for stage, components in STAGE_COMPONENTS.items():
        for path in sorted((args.corpus / stage / "dev").glob("*.spacy")):
            seen, examples = set(trained_on.get(path.stem, ())), list(create_corpus(path)(nlp))
            unseen = [eg for eg in examples if eg.reference.user_data[DOC_ID] not in seen]
            with nlp.select_pipes(enable=components):
                scores = nlp.evaluate(unseen) if unseen else {}
            results[path.stem] = {
                "documents": len(unseen),
                "left_out": len(examples) - len(unseen),
            } | {
                name: round(100 * score, 1)
                for name, score in scores.items()
                if name.startswith(REPORTED) and isinstance(score, float) and "macro" not in name
            }
            print(path.stem, results[path.stem])
    srsly.write_json(args.output, results)


if __name__ == "__main__":
    main()
