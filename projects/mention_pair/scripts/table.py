"""Print the scores of cross_validate.py as a Markdown table."""

import argparse
import json
from pathlib import Path

HEADER = "| corpus | mentions | model | MUC | B³ | CEAF-e | mean | mean by fold |"
ROW = (
    "| {corpus} | {mentions} | {model} | {muc} | {b3} | {ceafe} | {conll} "
    "| {lowest_fold} to {highest_fold} |"
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scores", type=Path)
    report = json.loads(parser.parse_args().scores.read_text(encoding="utf8"))
    print(HEADER, "|---" * (HEADER.count("|") - 1) + "|", sep="\n")
    for row in report["rows"]:
        print(ROW.format(**row))


if __name__ == "__main__":
    main()
