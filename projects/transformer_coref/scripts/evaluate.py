"""Score each run's last model from raw text, and put its row into the scores file."""

from functools import cache
from pathlib import Path
from typing import Any

import spacy
import srsly

from spacy_koref.annotation import DOC_ID
from spacy_koref.cli.experiments import start, update_scores
from spacy_koref.corpora.readers.training import create_corpus

METRICS = ("muc", "b3", "ceafe", "conll")


@cache
def seen_by(base: str) -> dict[str, list[str]]:
    """The ids that the frozen components trained on. The bundle's include ECMT dev documents."""
    record = Path(spacy.load(base).path or "") / "training_ids.json.gz"
    ids: Any = srsly.read_gzip_json(record) if record.exists() else {}
    return ids


def measure(model: Path, corpus: Path, seen: dict[str, list[str]]) -> dict[str, Any]:
    nlp = spacy.load(model)
    row = {"steps": nlp.config["training"]["max_steps"], **nlp.config.get("vars", {}), "dev": {}}
    for path in sorted(corpus.glob("*.spacy")):
        ids, examples = set(seen.get(path.stem, ())), create_corpus(path)(nlp)
        if unseen := [eg for eg in examples if eg.reference.user_data[DOC_ID] not in ids]:
            scores = nlp.evaluate(unseen)
            figures = {name: round(100 * scores[f"coref_{name}_f"], 1) for name in METRICS}
            row["dev"][path.stem] = {"documents": len(unseen), **figures}
    return row


if __name__ == "__main__":
    args = start(__doc__, corpus="a .spacy file for each corpus", base="spacy_koref")
    update_scores(args, ["*/model-last"], lambda m: measure(m, args.corpus, seen_by(args.base)))
