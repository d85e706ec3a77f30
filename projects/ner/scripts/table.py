"""Print our entity F1 beside that of Lample et al. (2016), as a Markdown table for each corpus."""

import argparse
import json
from pathlib import Path

# Each run's name in the table, and the paper's test F1 on CoNLL-2003 English. For an ablation
# that is the whole model's F1 less the gain that the paper reports for the part.
ROWS = {
    "lstm-crf": ("LSTM-CRF", "90.94"),
    "stack-lstm": ("Stack-LSTM", "90.33"),
    "no-pretrained": ("LSTM-CRF, no pretrained vectors", "83.63"),
    "no-crf": ("LSTM-CRF, no CRF", "89.15"),
    "no-dropout": ("LSTM-CRF, no dropout", "89.77"),
    "no-characters": ("LSTM-CRF, no characters", "90.20"),
}


def format_table(corpus: str, runs: dict[str, dict[str, float]]) -> str:
    rows = []
    for run in [*(run for run in ROWS if run in runs), *(run for run in runs if run not in ROWS)]:
        name, published = ROWS.get(run, (run, ""))
        row = {corpus: name, "steps": str(runs[run]["steps"])}
        row |= {split: f"{runs[run][split]:.2f}" for split in ("dev", "test") if split in runs[run]}
        rows.append(row | ({"paper, test": published} if corpus == "conll2003" else {}))
    header = list(max(rows, key=len))
    lines = [header, ["---"] * len(header), *([row.get(key, "") for key in header] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scores", type=Path, help="what evaluate.py wrote")
    scores = json.loads(parser.parse_args().scores.read_text(encoding="utf8"))
    print("\n\n".join(format_table(corpus, runs) for corpus, runs in scores.items()))


if __name__ == "__main__":
    main()
