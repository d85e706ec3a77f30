"""Print what the restored corpus holds, and how far its two labellings of some documents agree."""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

from spacy.training import Example
from spacy.vocab import Vocab

from spacy_koref.annotation import DOC_ID, GENRE, get_mentions
from spacy_koref.annotation.references import DROPPED_KEY, QUOTES_KEY
from spacy_koref.coref.scoring import score_coref
from spacy_koref.corpora import read_modern

SPLITS = ("train", "dev", "test")
COLUMNS = (*SPLITS, "words", "mentions", "dropped subjects", "quotations")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="as `spacy_koref.corpora.restore` wrote it")
    folder, vocab, losses = parser.parse_args().folder, Vocab(), Counter()
    counts, first = defaultdict(Counter), {}
    for split in SPLITS:
        for doc in read_modern(folder / f"{split}.jsonl", vocab, losses=losses):
            first[doc.user_data[DOC_ID]] = doc
            parts = (
                doc.text.split(),
                get_mentions(doc),
                doc.spans[DROPPED_KEY],
                doc.spans[QUOTES_KEY],
            )
            for genre in (doc.user_data[GENRE], "~all"):
                counts[genre].update(dict(zip(COLUMNS[3:], map(len, parts))) | {split: 1})
    print("| genre |", " | ".join(COLUMNS), "|\n" + "|---" * (len(COLUMNS) + 1) + "|")
    for genre, row in sorted(counts.items()):
        print(f"| {genre.lstrip('~')} |", " | ".join(f"{row[name]:,}" for name in COLUMNS), "|")
    second = read_modern(folder / "second.jsonl", vocab, losses=losses)
    pairs = [Example(doc, first[doc.user_data[DOC_ID]]) for doc in second]
    scores = score_coref(pairs, match="head")
    names = ("coref_conll_f", "dropped_f", "quotes_f")
    print(f"\n{len(pairs)} labelled twice:", {name: round(100 * scores[name], 1) for name in names})
    print(dict(losses))


if __name__ == "__main__":
    main()
