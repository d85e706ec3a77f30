"""Print the scores of evaluate.py as a Markdown table."""

import argparse
import json
from pathlib import Path

HEADER = "| corpus | documents | encoder | steps | MUC | B³ | CEAF-e | CoNLL F1 |"
ROW = "| {corpus} | {documents} | {encoder} | {steps} | {muc} | {b3} | {ceafe} | {conll} |"
NAMES = {"ecmt": "ECMT", "koconovel": "KoCoNovel"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scores", type=Path)
    scores = json.loads(parser.parse_args().scores.read_text(encoding="utf8"))
    print(HEADER, "|---" * (HEADER.count("|") - 1) + "|", sep="\n")
    for corpus, name in NAMES.items():
        for run in scores.values():
            encoder = f"small and {run['transformer']}" if "transformer" in run else "small"
            if figures := run["dev"].get(corpus):
                print(ROW.format(corpus=name, encoder=encoder, steps=run["steps"], **figures))


if __name__ == "__main__":
    main()
