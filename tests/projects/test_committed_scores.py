"""The docs' tables are what each project prints from its committed scores."""

import json

import pytest

TABLES = {
    "projects/amr/scripts/table.py projects/amr/scores.json": "amr.md",
    "projects/dialogue/scripts/table.py projects/dialogue/scores.json": "dialogue-experiment.md",
    "projects/mention_pair/scripts/table.py projects/mention_pair/scores.json": "mention-pair.md",
    "projects/ner/scripts/table.py projects/ner/scores.json": "entities.md",
    "projects/parsing/scripts/table.py projects/parsing/scores.json": "parsing.md",
    "projects/transformer_coref/scripts/table.py projects/transformer_coref/scores.json": (
        "transformers.md"
    ),
    "projects/korean/scripts/table.py spacy_koref/pretrained/scores.json "
    "spacy_koref/pretrained/scores_large.json": "results.md",
    "benchmarks/report.py benchmarks/results.json": "results.md",
}


@pytest.mark.parametrize(("command", "page"), TABLES.items(), ids=list(TABLES.values()))
def test_a_page_shows_them(command, page, repository, run_line, capsys, monkeypatch):
    monkeypatch.chdir(repository)
    run_line(f"python {command}")
    text = (repository / "docs" / page).read_text(encoding="utf8")
    printed = capsys.readouterr().out.strip()
    assert printed and [table for table in printed.split("\n\n") if table not in text] == []


@pytest.mark.parametrize(
    ("name", "page"), [("ablations.json", "coreference.md"), ("teaching.json", "large.md")]
)
def test_a_page_shows_an_experiment_on_the_bundle(repository, name, page):
    results = json.loads((repository / "projects/korean" / name).read_text("utf8"))
    rows = [
        f"| {name} | {' | '.join(f'{figure:,}' for figure in figures.values())} |"
        for name, figures in results["scores"].items()
    ]
    assert rows and "\n".join(rows) in (repository / "docs" / page).read_text("utf8")
