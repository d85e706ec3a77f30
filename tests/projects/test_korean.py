"""The bundle's project and the configs, on the small samples."""

import json
import pickle
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import penman
import pytest
import spacy
import torch
from spacy.cli.debug_config import debug_config
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.vocab import Vocab

import spacy_koref
from spacy_koref import cli
from spacy_koref.glue.model import get_shim
from spacy_koref.large import load_large

CONFIGS = sorted(path.name for path in (Path(__file__).parents[2] / "configs").glob("*.cfg"))
# test_dialogue.py trains the English ones.
CONFIGS = [name for name in CONFIGS if not name.startswith("dialogue")]
STAGE_OF_CONFIG = dict.fromkeys(["finetune", "ner", "parser", "syntax"], "syntax") | {"amr": "amr"}


@pytest.fixture(scope="module")
def project(repository, deep, run_line, tmp_path_factory):
    """A copy of the project, after its workflows `all` and `large`."""
    root = tmp_path_factory.mktemp("repository")
    made = shutil.ignore_patterns("corpus", "training", "packages", "project.lock")
    for folder in ("projects", "configs"):
        shutil.copytree(repository / folder, root / folder, ignore=made)
    folder = root / "projects/korean"
    steps = {f"{stage}_steps": 20 for stage in ("syntax", "coref", "amr")}
    steps |= {f"large_{stage}_steps": 2 for stage in ("parser", "ner", "coref", "tuning")}
    steps |= {"amr_teacher_steps": 2, "amr_sentences": 5}
    steps |= {"teacher_steps": 2, "distil_steps": 2, "ner_steps": 2, "pattern_steps": 2}
    variables = {**steps, "transformer": deep, "vector_rows": 500, "build": "none"}
    variables |= {"pattern_rows": 997, "default": "training/bundle"}
    variables |= {"small_start": 112, "kiwi_start": 432, "width": 528}
    options = [part for name, value in variables.items() for part in (f"--vars.{name}", str(value))]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KOREF_CORPORA", str(repository / "assets/samples"))
        # Weasel still checks each step's inputs and outputs, but starts no Python for it.
        patch.setattr(
            "weasel.cli.run.run_command", lambda line, capture: run_line(shlex.join(line))
        )
        for workflow in ("all", "large"):
            command = ["python", "-m", "spacy", "project", "run", workflow, str(folder)]
            run_line(shlex.join([*command, *options]))
    return folder


def test_run_all_gives_a_packaged_and_scored_pipeline(project):
    (packaged,) = project.glob("packages/*/*/*/config.cfg")
    assert "NOTICE of Kiwi" in (packaged.parent / "LICENSES_SOURCES").read_text(encoding="utf8")
    nlp = spacy.load(packaged.parent)
    assert nlp.pipe_names == ["tok2vec", "parser", "ner", "mentions", "coref", "amr"]
    assert nlp("서울에 간다.").has_annotation("DEP")
    assert nlp.config["components"]["ner"]["model"]["pattern_rows"] == 997
    scores = json.loads((project / "training/scores.json").read_text())
    assert scores["klue-dp"]["dep_uas"] > 40
    assert {"klue-ner", "ecmt", "koconovel", "korean-amr"} < set(scores)


def test_run_large_gives_a_scored_pipeline_that_holds_the_default_members(project):
    nlp = load_large(project / "training/large", project / "training/bundle")
    default = spacy.load(project / "training/bundle")
    assert nlp.pipe_names == default.pipe_names
    assert nlp("서울에 간다.").tensor.shape[1] == 528
    for name in ("parser", "ner"):
        ours, theirs = (get_shim(each.get_pipe(name).model).module for each in (nlp, default))
        torch.testing.assert_close(ours.members[0].state_dict(), theirs.state_dict())
    scores = json.loads((project / "training/scores_large.json").read_text())
    assert scores["klue-dp"]["dep_uas"] > 40


@pytest.fixture
def large(project, monkeypatch):
    """`spacy_koref.load`, with the project's pipelines in place of the bundled ones."""
    monkeypatch.setattr(spacy_koref, "_BUNDLE", project / "training/bundle")
    monkeypatch.setattr(spacy_koref, "_LARGE", project / "training/large")
    return partial(spacy_koref.load, size="large")


def analysis(doc):
    groups = {key: [(s.start, s.end) for s in group] for key, group in doc.spans.items()}
    return [(t.head.i, t.dep_, t.ent_type_) for t in doc], groups, [s._.amr for s in doc.sents]


def test_the_large_pipeline_keeps_the_promises_of_the_default(large, tmp_path):
    places = ("tok2vec.model", "tok2vec.model.beside", "parser.model", "ner.model")
    exact = {
        f"components.{p}.precision": "float32" for p in (*places, "mentions.model", "coref.model")
    }
    nlp = large(config=exact)
    texts = ["김민준은 부산에서 태어났다. 그는 의사다.", "", " \n", "그는 의사다. " * 150]
    expected = [analysis(nlp(text)) for text in texts]
    assert [*map(analysis, nlp.pipe(texts))] == expected
    assert [*map(analysis, nlp.pipe(texts, n_process=2, batch_size=2))] == expected
    with ThreadPoolExecutor(2) as threads:
        assert [*map(analysis, threads.map(nlp, texts))] == expected
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert [*map(analysis, copy.pipe(texts))] == expected


def test_the_large_pipeline_takes_a_folder_and_the_options_of_spacy(large, deep, tmp_path):
    shutil.copytree(deep, tmp_path / "moved")
    config = {"components": {"coref": {"threshold": 0.9}}}
    nlp = large(base=tmp_path / "moved", exclude="amr", disable=["mentions"], config=config)
    assert nlp.pipe_names == ["tok2vec", "parser", "ner", "coref"]
    assert nlp.get_pipe("coref").threshold == 0.9
    assert nlp.config["components"]["tok2vec"]["model"]["name"] == str(tmp_path / "moved")


def test_the_command_takes_a_size(large, capsys):
    text = "김민준은 부산에서 태어났다. 그는 의사다."
    assert cli.main(["analyze", text, "--size", "large", "--format", "penman"]) == 0
    printed = capsys.readouterr()
    graphs = [sentence._.amr.triples for sentence in large()(text).sents]
    assert [graph.triples for graph in penman.loads(printed.out)] == graphs and not printed.err


def test_a_large_pipeline_refuses_another_default(project, repository):
    with pytest.raises(ValueError, match="was not built on the default one"):
        load_large(project / "training/large", repository / "spacy_koref/pretrained/pipeline")


def test_a_large_pipeline_of_a_newer_format_says_so(project, tmp_path):
    meta = json.loads((project / "training/large/meta.json").read_text())
    meta["koref_large"]["format"] += 1
    (tmp_path / "meta.json").write_text(json.dumps(meta))
    with pytest.raises(ValueError, match="newer spacy_koref"):
        load_large(tmp_path, project / "training/bundle")


def test_the_modern_corpus_has_three_splits(project):
    for split in ("train", "dev", "test"):
        docs = DocBin().from_disk(project / f"corpus/coref/{split}/modern.spacy").get_docs(Vocab())
        assert {doc.user_data["id"].split("-")[1] for doc in docs} == {split}


def test_evaluation_leaves_out_what_was_trained_on(project, tmp_path):
    shutil.copytree(project / "corpus/amr/train", tmp_path / "amr/dev")
    arguments = [project / "training/bundle", tmp_path, tmp_path / "scores.json"]
    subprocess.run([sys.executable, project / "scripts/evaluate.py", *arguments], check=True)
    scores = json.loads((tmp_path / "scores.json").read_text())["korean-amr"]
    assert scores["documents"] == 0 < scores["left_out"]


@pytest.mark.parametrize("name", CONFIGS)
def test_a_config_is_valid_and_trains(project, repository, name, tmp_path):
    path = repository / "configs" / name
    corpus = project / "corpus" / STAGE_OF_CONFIG.get(path.stem.partition("_")[0], "coref")
    overrides = {"paths.train": str(corpus / "train"), "paths.dev": str(corpus / "dev")}
    debug_config(path, overrides=overrides)
    config = spacy.util.load_config(path)
    for component, settings in config["components"].items():
        for place in ("model", "model.tok2vec"):
            model = settings.get("model", {})
            model = model if place == "model" else model.get("tok2vec", {})
            if model.get("@architectures") == "spacy_koref.MorphemeEncoder.v1":
                overrides[f"components.{component}.{place}.vector_rows"] = 500
    train(path, tmp_path, overrides={**overrides, "training.max_steps": 2})
    nlp = spacy.load(tmp_path / "model-last")
    assert nlp.pipe_names == config["nlp"]["pipeline"]
    assert nlp("그는 서울에 간다.").text == "그는 서울에 간다."
