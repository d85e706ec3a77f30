"""Scores as a table for reading."""

from typing import Any

_ROWS = {
    "dep_uas": "UAS",
    "dep_las": "LAS",
    "ents": "entities",
    "mentions": "mentions",
    "coref_conll": "coreference, CoNLL",
    "coref_muc": "  MUC",
    "coref_b3": "  B3",
    "coref_ceafe": "  CEAF-e",
    "coref_lea": "coreference, LEA",
    "coref_genre": "CoNLL, genres' mean",
    "dropped": "dropped subjects",
    "quotes": "quotations",
    "smatch": "AMR, Smatch",
}


def as_table(scores: dict[str, Any]) -> str:
    heading = f"documents: {scores['documents']:,}"
    if "match" in scores:
        singletons = "counted" if scores["singletons"] else "left out"
        heading += f"; {scores['match']} match; singletons {singletons}"
    rows = [_row("", ["P", "R", "F1"])]
    for key, name in _ROWS.items():
        values = [
            scores.get(f"{key}_p"),
            scores.get(f"{key}_r"),
            scores.get(f"{key}_f", scores.get(key)),
        ]
        if values[-1] is None:
            continue
        rows.append(_row(name, list(map(_percent, values))))
        parts = scores.get("coref_per_genre" if key == "coref_genre" else f"{key}_per_type")
        for label, each in (parts or {}).items():
            rows.append(_row(f"  {label}", [_percent(each.get(part)) for part in "prf"]))
    return "\n".join([heading, *rows])


def _percent(score: float | None) -> str:
    return "" if score is None else f"{100 * score:.1f}"


def _row(name: str, cells: list[str]) -> str:
    return f"{name:20}" + "".join(f"{cell:>7}" for cell in cells)
