"""Print our attachment scores beside the published ones, as two Markdown tables."""

import argparse
import json
from pathlib import Path
from typing import Any

# Each run's UAS on the Sejong treebank, in Table 2 of Park and Lee (2016).
PAPER = {
    "Dp0-concat": "91.35",
    "Dp0-concat2": "91.36",
    "Dp0-concat3": "91.30",
    "Dp1-concat": "91.33",
    "Dp1-concat2": "91.38",
    "Dp1-concat3": "91.27",
    "biaffine": "",
}
UD_RUNS = {
    "small": "small encoder",
    "distilled": "small encoder, distilled",
    "transformer": "a transformer",
}
# Test scores with gold words, and from raw text.
PUBLISHED_UD = {
    "Stanza": ("", "87.5 / 83.7"),
    "UDPipe 2": ("– / 85.9", "88.7 / 85.0"),
    "Trankit large": ("", "89.9 / 87.2"),
}


def print_table(header: list[str], rows: list[list[Any]]) -> None:
    print("|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|")


def pair(scores: dict[str, float]) -> str:
    return f"{scores['uas']} / {scores['las']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scores", type=Path, help="what evaluate.py wrote")
    scores = json.loads(parser.parse_args().scores.read_text(encoding="utf8"))
    klue = [
        [name.replace("-", " "), published, run["steps"], run["dev"]["uas"], run["dev"]["las"]]
        for name, published in PAPER.items()
        if (run := scores.get("klue-dp", {}).get(name))
    ]
    print_table(["model", "paper's UAS (Sejong)", "steps", "UAS", "LAS"], klue)
    print()
    ours = [
        [f"ours, {run.get('transformer', encoder)}", run["steps"]]
        + [pair(run[split]) for split in ("dev", "test", "test_raw")]
        for name, encoder in UD_RUNS.items()
        if (run := scores.get("ud-korean-gsd", {}).get(name))
    ]
    others = [[f"{name} (published)", "", "", *test] for name, test in PUBLISHED_UD.items()]
    header = ["parser", "steps", "dev, gold words", "test, gold words", "test, raw text"]
    print_table(header, ours + others)


if __name__ == "__main__":
    main()
