"""Print the two bundled pipelines' scores as the Markdown tables of docs/results.md."""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

TEST = "modern-test"
ROWS = [
    (
        "chains, CoNLL F1, the mean of the genres",
        "our test set, 150 documents",
        TEST,
        ["coref_genre_f"],
    ),
    (
        "dropped subjects, precision / recall / F1",
        "the same",
        TEST,
        [f"dropped_{k}" for k in "prf"],
    ),
    ("quotations' speakers, the same three", "the same", TEST, [f"quotes_{k}" for k in "prf"]),
    (
        "chains / dropped subjects / speakers, F1",
        "our dev set, 80 documents",
        "modern",
        ["coref_genre_f", "dropped_f", "quotes_f"],
    ),
    ("chains, CoNLL F1", "ECMT, 19 Wikipedia documents", "ecmt", ["coref_conll_f"]),
    ("chains, CoNLL F1", "KoCoNovel, 106 passages", "koconovel", ["coref_conll_f"]),
    ("entities, F1", "KLUE-NER, 2,500 sentences", "klue-ner", ["ents_f"]),
    ("parsing, UAS / LAS", "KLUE-DP, 400 sentences", "klue-dp", ["dep_uas", "dep_las"]),
    ("AMR, Smatch", "Korean AMR, 126 sentences", "korean-amr", ["smatch_f"]),
]
BY_GENRE = {"chains": "coref_conll_f", "dropped subjects": "dropped_f", "speakers": "quotes_f"}
CALIBRATED = {"mentions": "mentions", "dropped subjects": "dropped_subjects", "speakers": "quotes"}
BANDS = {"under 0.5": "0.0", "0.5 to 0.7": "0.5", "0.7 to 0.9": "0.7", "0.9 and over": "0.9"}


def markdown(heading: list[str], rows: Iterable[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (heading, *rows)]
    return "\n".join([lines[0], "|---" * len(heading) + "|", *lines[1:]])


def slashed(figures: Iterable[Any]) -> str:
    return " / ".join(map(str, figures))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scores", type=Path, nargs=2, help="the default's, and the large one's")
    sizes = [json.loads(path.read_text(encoding="utf8")) for path in parser.parse_args().scores]
    tests = [size[TEST] for size in sizes]
    overall = (
        [task, data, *(slashed(size[corpus][key] for key in keys) for size in sizes)]
        for task, data, corpus, keys in ROWS
    )
    genres = (
        [genre, *(slashed(t["genres"][genre][key] for t in tests) for key in BY_GENRE.values())]
        for genre in tests[0]["genres"]
    )
    bands = (
        [
            name,
            *(
                slashed(f"{t['calibration'][kind][band]['right']:.0f}%" for t in tests)
                for kind in CALIBRATED.values()
            ),
        ]
        for name, band in BANDS.items()
    )
    print(
        markdown(["task", "data", "default", "large"], overall),
        markdown(["genre", *BY_GENRE], genres),
        markdown(["score", *CALIBRATED], bands),
        sep="\n\n",
    )


if __name__ == "__main__":
    main()
