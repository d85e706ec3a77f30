"""projects/ner on the samples."""

import json
import re
import shutil

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, DocBin
from weasel.util import load_project_config

from spacy_koref.corpora import read_conll2003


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


def entities(docs):
    return {(n, e.start, e.end, e.label_) for n, doc in enumerate(docs) for e in doc.ents}


def f1(nlp, path):
    golds = list(read_conll2003(path, nlp.vocab))
    found = entities(nlp(Doc(nlp.vocab, [token.text for token in gold])) for gold in golds)
    return 200 * len(found & entities(golds)) / (len(found) + len(entities(golds)))


def test_each_split_is_converted_from_its_own_file(run, repository):
    run("fetch")
    run("convert")
    vocab = spacy.vocab.Vocab()
    for split in ("train", "dev", "test"):
        converted = DocBin().from_disk(f"corpus/conll2003/{split}.spacy").get_docs(vocab)
        source = read_conll2003(repository / f"assets/samples/conll2003/{split}.txt", vocab)
        assert [doc.text for doc in converted] == [doc.text for doc in source]


def test_all_trains_and_scores_both_models(run, repository, tmp_path):
    before = read_scores()
    # Twelve sentences can be memorised, but what they teach about others is chance. So dev and test
    # are those sentences, each with a label of its own, which gives each split another score.
    train = repository / "assets/samples/conll2003/train.txt"
    splits = {"dev": tmp_path / "dev.txt", "test": tmp_path / "test.txt"}
    splits["dev"].write_text(re.sub("-MISC", "-DEV", train.read_text()))
    splits["test"].write_text(re.sub("-(PER|LOC)", r"-TEST\1", train.read_text()))
    paths = {split: str(path) for split, path in splits.items()}
    printed = run("all", crf_steps=60, stack_steps=100, dropout=0.1, **paths)
    scores = read_scores()
    for name, steps in {"lstm-crf": 60, "stack-lstm": 100}.items():
        ours = scores["conll2003"].pop(name)
        nlp = spacy.load(f"training/conll2003/{name}/model-best")
        measured = {split: f1(nlp, path) for split, path in splits.items()}
        assert ours == pytest.approx({"steps": steps, **measured}, abs=0.01)
        assert f1(nlp, train) > max(80, ours["dev"]) and ours["dev"] > ours["test"] > 0
        assert f"| {steps} | {ours['dev']:.2f} | {ours['test']:.2f} | 90." in printed
        del before["conll2003"][name]
        assert "Halden Freight" in [e.text for e in nlp("Halden Freight opens a depot.").ents]
    assert scores == before


def test_each_ablation_removes_its_part(run):
    run("ablations", crf_steps=1)
    parts = {}
    for name in ("no-pretrained", "no-crf", "no-dropout", "no-characters"):
        model = spacy.load(f"training/conll2003/{name}/model-best").get_pipe("ner").model
        tagger, encoder = model.shims[0].module, model.get_ref("tok2vec").shims[0].module
        present = [encoder.vector_width, tagger.crf, encoder.dropout, encoder.spelling]
        parts[name] = [place for place, part in enumerate(present) if not part]
    assert list(parts.values()) == [[0], [1], [2], [3]]


def test_joined_vectors_hold_each_tables_words_at_one_length(run_line, repository, tmp_path):
    tables = {"lower": {"oslo": [3, 4], "depot": [0, 1]}, "cased": {"Oslo": [-70], "opens": [2]}}
    for name, table in tables.items():
        nlp = spacy.blank("en")
        for word, vector in table.items():
            nlp.vocab.set_vector(word, np.array(vector, dtype="f"))
        nlp.to_disk(tmp_path / name)
    script = repository / "projects/ner/scripts/join_vectors.py"
    run_line(f"python {script} {tmp_path}/lower {tmp_path}/cased {tmp_path}/joined")
    vocab = spacy.load(tmp_path / "joined").vocab
    assert {vocab.strings[key]: vector.tolist() for key, vector in vocab.vectors.items()} == {
        "oslo": [3, 4, -5],
        "Oslo": [3, 4, -5],
        "depot": [0, 5, 0],
        "opens": [0, 0, 5],
    }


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
