"""The dialogue project's own commands, on the samples and a tiny random transformer."""

import json
import runpy
import shutil

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from weasel.util import load_project_config

import spacy_koref
from spacy_koref.annotation import get_clusters, get_mentions, get_speakers, set_clusters
from spacy_koref.corpora.readers.gold_tokens import copy_tokens


@pytest.fixture(scope="module")
def project(repository, deep, run_line, tmp_path_factory):
    """A copy of the project, after its workflow with eight steps of each training."""
    root = tmp_path_factory.mktemp("repository")
    made = shutil.ignore_patterns("corpus", "training", "scores.json", "project.lock")
    for name in ("projects", "configs"):
        shutil.copytree(repository / name, root / name, ignore=made)
    folder = root / "projects/dialogue"
    config = load_project_config(folder, overrides={"vars.transformer": deep})
    scripts = {command["name"]: command["script"] for command in config["commands"]}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("KOREF_CORPORA", str(repository / "assets/samples"))
        patch.setenv("SPACY_CONFIG_OVERRIDES", "--training.max_steps 8 --training.eval_frequency 8")
        for name in config["workflows"]["all"]:
            for line in scripts[name]:
                run_line(line)
    return folder


def ids(path):
    return {doc.user_data["id"] for doc in DocBin().from_disk(path).get_docs(spacy.vocab.Vocab())}


def test_every_row_is_scored_on_every_test_set(project):
    scores = json.loads((project / "scores.json").read_text())
    for row in ("mentions", "balanced", "pointer", "first-match", "ranker"):
        assert set(scores[row]) == {"light", "persuasion", "ami"}


def test_dev_is_taken_out_of_train(project):
    assert ids(project / "corpus/train/light.spacy") == {"light_train-1", "light_train-2"}
    assert ids(project / "corpus/dev/light.spacy") == {"light_train-3"}


def test_a_trained_pipeline_resolves_raw_turns(project):
    nlp = spacy.load(project / "training/ranker/model-best")
    assert nlp.pipe_names == ["sentencizer", "mentions", "coref"]
    doc = spacy_koref.make_dialogue(nlp, [("Ann", "I won."), ("Bo", "I lost."), ("Ann", "I know.")])
    doc.spans["mentions"] = [doc[t.i : t.i + 1] for t in doc if t.text == "I"]
    chains = get_clusters(nlp(doc, disable=["mentions"]))
    assert [[mention.start for mention in chain] for chain in chains] == [[0, 8], [4]]


def test_licensed_folders_are_added_and_taken_out_again(repository, tmp_path):
    samples = repository / "assets/samples"
    convert = runpy.run_path(repository / "projects/dialogue/scripts/convert.py")["main"]
    folders = [f"--switchboard={samples}/codi-crac", f"--arrau={samples}/codi-crac/train"]
    convert([str(samples), str(tmp_path), *folders])
    assert len(ids(tmp_path / "train/arrau.spacy")) == 6
    assert len(ids(tmp_path / "test/switchboard.spacy")) == 3
    with pytest.raises(SystemExit, match="no .conllua file in absent"):
        convert([str(samples), str(tmp_path), "--arrau=absent"])
    assert (tmp_path / "train/arrau.spacy").exists()
    convert([str(samples), str(tmp_path)])
    assert not [*tmp_path.glob("*/arrau.spacy"), *tmp_path.glob("*/switchboard.spacy")]


def test_cutting_a_long_document_keeps_every_word_and_mention(repository):
    pieces = runpy.run_path(repository / "projects/dialogue/scripts/convert.py")["pieces"]
    words = [str(number) for number in range(2500)]
    doc = Doc(spacy.vocab.Vocab(), words=words, sent_starts=[not i % 10 for i in range(2500)])
    set_clusters(doc, [[doc[3:4], doc[995:1005], doc[2499:]]])
    cut = list(pieces(doc, words=1000))
    assert [len(piece) for piece in cut] == [1010, 1000, 490]
    assert [m.text for p in cut for m in get_mentions(p)] == [m.text for m in get_mentions(doc)]


def test_gold_tokens_bring_speakers_but_no_answers(repository):
    path = repository / "assets/samples/gum-spoken/sample.conllu"
    (gold,) = spacy_koref.corpora.read_conllu(path, spacy.vocab.Vocab())
    doc = copy_tokens(gold)
    assert [s.text for s in doc.sents] == [s.text for s in gold.sents]
    assert get_speakers(doc) == get_speakers(gold)
    assert list(doc.spans) == ["speakers"]
