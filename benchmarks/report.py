"""Print the benchmark's results as a Markdown table, and draw accuracy against speed."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

Results = dict[str, dict[str, Any]]
ACCURACY = {"ents_f": "KLUE-NER, entity F1", "dep_las": "KLUE-DP, LAS"}


def format_table(results: Results) -> str:
    alone = results["Kiwi alone"]["words"]
    rows: dict[str, tuple[str, Callable[[dict[str, Any]], str]]] = {
        **{title: (key, lambda r, key=key: str(r[key])) for key, title in ACCURACY.items()},
        "words a second": ("words", lambda r: f"{r['words']:,}"),
        "time over Kiwi's": ("words", lambda r: f"{alone / r['words']:.1f}x"),
        "sentences a second": ("sentences", lambda r: f"{r['sentences']:,}"),
        "gain from `n_process=2`": ("one", lambda r: f"{r['two'] / r['one']:.2f}x"),
        "its range": ("gains", lambda r: f"{min(r['gains']):.2f}x to {max(r['gains']):.2f}x"),
        "time a word at 10x length": ("10x", lambda r: f"{r['1x'] / r['10x']:.2f}x"),
        "one sentence": ("latency", lambda r: f"{r['latency']} ms"),
        "start to first result": ("start_up", lambda r: f"{r['start_up']} s"),
        "peak memory, sentences": ("memory", lambda r: f"{r['memory']:,} MB"),
        "peak memory, 10x length": ("long_memory", lambda r: f"{r['long_memory']:,} MB"),
    }
    lines = [["", *results], ["---"] * (len(results) + 1)]
    for title, (key, show) in rows.items():
        lines.append([title, *(show(row) if key in row else "" for row in results.values())])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def draw_chart(results: Results, path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.3), layout="constrained")
    scored = {name: row for name, row in results.items() if "ents_f" in row}
    alone = results["Kiwi alone"]["words"]
    for axes, (key, title) in zip(figure.subplots(1, 2), ACCURACY.items()):
        for (name, row), marker, colour in zip(scored.items(), "soD^", ["0.45", "C0", "C1", "C2"]):
            axes.scatter(row["words"], row[key], marker=marker, color=colour, s=50, label=name)
        axes.axvline(alone, color="0.45", linestyle=":", label="Kiwi alone")
        axes.set(title=title, xlabel="words a second, one core", xlim=(0, 1.08 * alone))
        axes.margins(y=0.2)
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}):
        figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="what measure.py wrote")
    parser.add_argument("--chart", type=Path, help="the picture to write")
    args = parser.parse_args()
    results = json.loads(args.results.read_text(encoding="utf8"))
    print(format_table(results))
    if args.chart:
        draw_chart(results, args.chart)


if __name__ == "__main__":
    main()
