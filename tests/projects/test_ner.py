"""projects/ner on the samples."""

import json
import shutil

import numpy as np
import pytest
import spacy
from weasel.util import load_project_config


@pytest.fixture
def run(repository, run_line, tmp_path, monkeypatch, capsys):
    """Run a workflow or a command in a copy of the project, and return what it printed last."""
    folder = tmp_path / "projects/ner"
    made = shutil.ignore_patterns("corpus", "training", "project.lock")
    shutil.copytree(repository / "projects/ner", folder, ignore=made)
    shutil.copy(repository / "projects/sources.json", folder.parent)
    vectors = spacy.blank("en")
    vectors.vocab.set_vector("oslo", np.ones(8, dtype="f"))
    vectors.to_disk(tmp_path / "vectors")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("KOREF_CORPORA", str(repository / "assets/samples"))
    small = {"vectors": str(tmp_path / "vectors"), "word_rows": 99, "eval_frequency": 20}

    def run(workflow, /, **variables):
        overrides = {f"vars.{key}": value for key, value in (small | variables).items()}
        project = load_project_config(folder, overrides=overrides)
        scripts = {command["name"]: command["script"] for command in project["commands"]}
        for step in project["workflows"].get(workflow, [workflow]):
            for line in scripts[step]:
                capsys.readouterr()
                run_line(line)
        return capsys.readouterr().out

    return run


def read_scores():
    with open("scores.json", encoding="utf8") as file:
        return json.load(file)


def test_all_trains_and_scores_both_models(run):
    before = read_scores()
    # Twelve sentences can be memorised, but what they teach about others is chance.
    seen = dict.fromkeys(("dev", "test"), "../../assets/downloads/conll2003/train.txt")
    printed = run("all", crf_steps=60, stack_steps=100, dropout=0.1, **seen)
    scores = read_scores()
    for name, steps in {"lstm-crf": 60, "stack-lstm": 100}.items():
        ours = scores["conll2003"].pop(name)
        assert ours["steps"] == steps and ours["test"] > 80
        assert f"| {steps} | {ours['dev']:.2f} | {ours['test']:.2f} | 90." in printed
        del before["conll2003"][name]
        nlp = spacy.load(f"training/conll2003/{name}/model-best")
        assert "Halden Freight" in [e.text for e in nlp("Halden Freight opens a depot.").ents]
    assert scores == before


def test_each_ablation_removes_its_part(run):
    run("ablations", short_steps=1)
    parts = {}
    for name in ("", "-no-pretrained", "-no-crf", "-no-dropout", "-no-characters"):
        model = spacy.load(f"training/conll2003/short{name}/model-best").get_pipe("ner").model
        tagger, encoder = model.shims[0].module, model.get_ref("tok2vec").shims[0].module
        present = [encoder.vector_width, tagger.crf, encoder.dropout, encoder.spelling]
        parts[name] = [place for place, part in enumerate(present) if not part]
    assert list(parts.values()) == [[], [0], [1], [2], [3]]


def test_a_users_spanish_files_with_the_ablation_variables(run, tmp_path):
    file = tmp_path / "esp.txt"
    file.write_bytes("José B-PER\nvive O\nen O\nMálaga B-LOC\n".encode("latin-1"))
    files = dict.fromkeys(("train", "dev", "test"), str(file))
    ablated = {"pretrained": False, "vectors": "null", "crf": False, "suffix": "-bare"}
    steps = {"crf_steps": 40, "stack_steps": 40}
    printed = run("own", name="esp", lang="es", dropout=0.0, **files, **ablated, **steps)
    assert "| esp | steps | dev | test |\n" in printed
    assert read_scores()["esp"]["lstm-crf-bare"]["test"] == 100
    nlp = spacy.load("training/esp/lstm-crf-bare/model-best")
    assert nlp.lang == "es" and nlp.config["components"]["ner"]["model"]["crf"] is False
    assert [e.text for e in nlp("José vive en Málaga").ents] == ["José", "Málaga"]
