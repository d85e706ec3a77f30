"""Print our scores beside those of Kim, Kim, Park and Kim, as two Markdown tables."""

import argparse
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

NAMES = {"light": "Light", "persuasion": "Persuasion", "ami": "AMI", "switchboard": "Switchboard"}
RESOLVERS = {
    "pointer": "pointer, as in the paper",
    "first-match": "pointer, to the first match",
    "ranker": "ranker (the default)",
}
# The paper's Table 2 (precision, recall, F1) and Table 4 (MUC, B³, CEAF-e, CoNLL).
PAPER_MENTIONS = {
    "light": (95.4, 93.0, 94.2),
    "persuasion": (92.9, 93.0, 92.9),
    "ami": (92.1, 89.6, 90.9),
    "switchboard": (92.7, 89.4, 91.0),
}
PAPER_CHAINS = {
    "light": (82.1, 60.2, 65.1, 69.1),
    "persuasion": (77.3, 68.9, 67.0, 71.0),
    "ami": (60.3, 55.9, 56.6, 57.6),
    "switchboard": (73.1, 62.2, 61.7, 65.7),
}


def row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def header(*cells: str) -> None:
    row(cells)
    print("|---" * len(cells) + "|")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scores", type=Path, help="what evaluate.py wrote")
    scores = json.loads(parser.parse_args(arguments).scores.read_text(encoding="utf8"))
    domains = [domain for domain in NAMES if domain in scores["mentions"]]
    print(f"Our encoder is `{scores['transformer']}`.\n")
    header("test set", "mentions by", "precision", "recall", "F1")
    for domain in domains:
        row([NAMES[domain], "the paper", *PAPER_MENTIONS[domain]])
        row(["", "brackets, read as in the paper", *scores["mentions"][domain].values()])
        row(["", "brackets, balanced (the default)", *scores["balanced"][domain].values()])
    print()
    header("test set", "chains by", "MUC", "B³", "CEAF-e", "CoNLL F1")
    for domain in domains:
        row([NAMES[domain], "the paper", *PAPER_CHAINS[domain]])
        for run, name in RESOLVERS.items():
            if run in scores:
                row(["", name, *scores[run][domain].values()])


if __name__ == "__main__":
    main()
