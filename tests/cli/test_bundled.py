import json
import subprocess
import sys

import penman
import pytest

from spacy_koref.cli import main

TEXT = "김민준은 부산에서 태어났다. 그는 의사다."


def run(capsys, *arguments):
    assert main(["analyze", *arguments]) == 0
    return capsys.readouterr().out


def test_the_report(capsys):
    lines = run(capsys, TEXT).splitlines()
    assert {"  부산 (LC)", "  김민준 = 그", "  그는 → 의사다. (NP_SBJ)", "AMR"} <= set(lines)


def test_json_offsets_select_their_text(capsys):
    record = json.loads(run(capsys, TEXT, "--format", "json"))
    (chain,) = record["chains"]
    assert [mention["text"] for mention in chain["mentions"]] == ["김민준", "그"]
    for part in ("tokens", "sentences", "arcs", "entities", "mentions"):
        assert record[part] and all(TEXT[x["start"] : x["end"]] == x["text"] for x in record[part])


def test_penman_has_a_graph_a_sentence(capsys):
    graphs = penman.loads(run(capsys, TEXT, "--format", "penman"))
    assert [graph.metadata["snt"] for graph in graphs] == [
        "김민준은 부산에서 태어났다.",
        "그는 의사다.",
    ]


def test_resolved_text(capsys):
    assert run(capsys, TEXT, "--format", "resolved") == TEXT.replace("그는", "김민준은") + "\n"


def test_terminal_controls_in_the_text_do_not_reach_the_report(capsys):
    assert "\x1b" not in run(capsys, "서울\x1b[2J에 간다")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["서울", "--pipeline", "no_such_pipeline"], "no_such_pipeline"),
        (["서울", "--pipeline", "blank:en", "--format", "penman"], "'amr' component"),
        (["서울\udcb1"], "wrong encoding"),
    ],
)
def test_an_error_names_its_cause(capsys, arguments, cause):
    assert main(["analyze", *arguments]) == 1
    assert cause in capsys.readouterr().err


def test_reading_arguments_does_not_import_spacy():
    code = "import sys, spacy_koref.cli; sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
