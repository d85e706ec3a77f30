"""What a release saved still loads, and gives what it gave then."""

import json
import pickle
import re
import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.vocab import Vocab

# Graphs that were wrong, and what they are now: a made-up link, and a name that was cut.
CORRECTED = {
    """':wiki', '"서울"'""": "':wiki', '-'",
    "[('x1', ':instance', '박서')] {'x1': [0]}": (
        "[('p1', ':instance', 'person'), ('p1', ':wiki', '-'), ('p1', ':name', 'x1'), "
        """('x1', ':instance', '이름'), ('x1', ':op1', '"박서연"')] {'p1': [0], 'x1': [0]}"""
    ),
}


def corrected(doc):
    graphs = doc["graphs"]
    for wrong, right in CORRECTED.items():
        graphs = [graph.replace(wrong, right) for graph in graphs]
    return doc | {"graphs": graphs}


def assert_same(found, wanted):
    """Scores are rounded to three places, and processors may round them differently."""
    assert len(found) == len(wanted)
    for one, other in zip(found, wanted):
        assert one == other | {"scores": pytest.approx(other["scores"], abs=0.0015)}


@pytest.mark.parametrize("lang", ["ko", "en"])
def test_every_method_gives_what_it_gave(lang, pipelines, snapshot, expected):
    found = snapshot.describe_routes(spacy.load(pipelines / lang))
    assert list(found) == list(expected[lang])
    for route, docs in expected[lang].items():
        assert_same(found[route], [corrected(doc) for doc in docs])


def test_stored_docs_read_as_they_did(released, snapshot, expected):
    docs = list(DocBin().from_disk(released / "docs.spacy").get_docs(Vocab()))
    assert_same([snapshot.describe(doc) for doc in docs], expected["docs"])
    assert [doc._.resolved_text for doc in docs] == expected["resolved"]


def test_stored_docs_read_in_a_process_that_imports_nothing_of_ours(released, expected):
    code = """
import json, sys, spacy
from spacy.tokens import DocBin
vocab = spacy.blank("xx").vocab
doc = list(DocBin().from_disk(sys.argv[1]).get_docs(vocab))[1]
print(json.dumps([doc._.resolved_text, len(doc._.eojeols), len(doc._.amr_graph.graph["tops"])]))
"""
    printed = subprocess.check_output([sys.executable, "-c", code, released / "docs.spacy"])
    assert json.loads(printed) == [expected["resolved"][1], 9, 3]


@pytest.mark.parametrize("lang", ["ko", "en"])
def test_training_resumes_though_the_schedule_names_a_variable(lang, pipelines):
    assert "total_steps = ${training.max_steps}" in (pipelines / lang / "config.cfg").read_text()
    nlp = spacy.load(
        pipelines / lang, enable=["tok2vec", "mentions"] if lang == "ko" else ["mentions"]
    )
    gold = nlp.make_doc("Ann left")
    gold.spans["mentions"] = [gold[1:]]
    gold.spans["mentions"].attrs["scope"] = nlp.get_pipe("mentions").labels[0]
    before, optimizer = nlp.get_pipe("mentions").to_bytes(exclude=["vocab"]), nlp.resume_training()
    for _ in range(2):  # the first step of a warm-up has a rate of 0
        nlp.update([Example(nlp.make_doc(gold.text), gold)], sgd=optimizer)
        optimizer.step_schedules()
    assert nlp.get_pipe("mentions").to_bytes(exclude=["vocab"]) != before


def test_a_pickled_pipeline_still_makes_its_optimizer(pipelines):
    copy = pickle.loads(pickle.dumps(spacy.load(pipelines / "en")))
    assert copy.create_optimizer().b1 == 0.9


@pytest.mark.parametrize(
    ("file", "named"),
    [
        ("tok2vec/model", "tok2vec/model"),
        ("ner/model", "ner/model"),
        ("parser/cfg", "parser/cfg"),
        ("tokenizer", "tokenizer"),
        ("svm/svm.json", "svm"),
    ],
)
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_file_is_named(file, named, kept, pipelines, tmp_path):
    folder = shutil.copytree(pipelines / "ko", tmp_path / "ko")
    data = (folder / file).read_bytes()
    (folder / file).write_bytes(data[: int(len(data) * kept)])
    with pytest.raises(ValueError, match=re.escape(f"{folder / named}, which may be damaged")):
        spacy.load(folder)
