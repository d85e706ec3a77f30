"""Put several pipelines' word vectors side by side, in a pipeline that has nothing else."""

import argparse
from pathlib import Path

import numpy as np
import spacy
from spacy.vectors import Vectors
from spacy.vocab import Vocab

from spacy_koref.encoders.character import find_rows

LENGTH = 5.0  # of each part: tables differ in scale, and a common word's vector is often longer


def look_up(vectors: Vectors, words: list[str]) -> np.ndarray:
    """Each word's scaled vector, else that of the word in another case, else zeros."""
    rows = find_rows(vectors, words)
    found = vectors.data[rows]
    found[rows < 0] = 0
    found *= LENGTH / np.linalg.norm(found, axis=1, keepdims=True).clip(1e-6)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipelines", nargs="+", type=Path, help="their folders")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    # The vocabulary alone is read, so a pipeline may be of another release of spaCy.
    vocabs = [Vocab().from_disk(path / "vocab", exclude=["lookups"]) for path in args.pipelines]
    words = sorted({vocab.strings[key] for vocab in vocabs for key in vocab.vectors})
    table = np.hstack([look_up(vocab.vectors, words) for vocab in vocabs])
    nlp = spacy.blank("en")
    keys = [nlp.vocab.strings.add(word) for word in words]
    nlp.vocab.vectors = Vectors(strings=nlp.vocab.strings, data=table, keys=keys, name="joined")
    nlp.to_disk(args.output)


if __name__ == "__main__":
    main()
