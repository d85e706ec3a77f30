"""Print our Smatch scores beside those of Min et al. (2020), as a Markdown table."""

import argparse
import json
from pathlib import Path

# Each run's name in the table, and its test score in the paper's Table 2.
ROWS = {
    "stog": ("STOG", "44.1"),
    "iterative-1": ("iterative inference, N = 1", "33.6"),
    "iterative-2": ("iterative inference, N = 2", "39.4"),
    "iterative-3": ("iterative inference, N = 3", "39.0"),
    "iterative-4": ("iterative inference, N = 4", "39.8"),
    "iterative-5": ("iterative inference, N = 5", "39.2"),
    "stog-transformer": ("STOG", "44.1"),
    "iterative-4-transformer": ("iterative inference, N = 4", "39.8"),
    "default": ("anchored, five members", ""),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scores", type=Path, help="what evaluate.py wrote")
    scores = json.loads(parser.parse_args().scores.read_text(encoding="utf8"))
    print("| model | paper | test | dev | sentences a second |\n|---|---|---|---|---|")
    for run, (name, published) in ROWS.items():
        if run.endswith("transformer"):
            name += f", with {scores.get(run, {}).get('transformer', 'a transformer')}"
        ours = [scores.get(run, {}).get(key, "") for key in ("test", "dev", "sentences_a_second")]
        print("|", " | ".join(map(str, [name, published, *ours])), "|")


if __name__ == "__main__":
    main()
