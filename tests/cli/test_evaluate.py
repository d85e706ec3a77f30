"""`koref convert` and `koref evaluate`."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
import srsly
from spacy.vocab import Vocab

from spacy_koref.annotation import get_clusters, set_clusters
from spacy_koref.corpora import FORMATS, write_conll2012, write_jsonlines

SAMPLES = Path(__file__).parents[2] / "assets" / "samples"
ECMT = SAMPLES / "ecmt/dev.conllu"
TEXT = "김민준은 부산에서 태어났다. 그는 의사다."
GOLD = {
    "doc_key": "one",
    "text": TEXT,
    "sentences": [["김", "민준", "은", "부산", "에서", "태어났다."], ["그", "는", "의사다."]],
    "clusters": [[[1, 1], [6, 6]], [[3, 3]]],
}


@pytest.fixture
def scores(koref):
    def scores(*arguments):
        done = koref("evaluate", *arguments, "--json")
        assert done.status == 0, done.err
        return json.loads(done.out)

    return scores


@pytest.mark.parametrize(
    ("format", "source", "count", "score"),
    [
        ("klue-ner", "klue-ner/dev.tsv", "entities: 12", "ents_f"),
        ("klue-dp", "klue-dp/dev.tsv", "arcs: 16", "dep_las"),
        ("conllu", "ecmt/dev.conllu", "mentions: 11", "coref_conll_f"),
        ("koconovel", "koconovel/dev", "mentions: 9", "mentions_f"),
        ("penman", "korean-amr/dev.txt", "graphs: ", "smatch_f"),
    ],
)
def test_a_converted_corpus_scores_full_marks(koref, scores, format, source, count, score):
    done = koref("convert", format, SAMPLES / source, "gold.spacy")
    assert done.status == 0 and count in done.out
    assert scores(format, SAMPLES / source, "--predictions", "gold.spacy")[score] == 1
    options = ["--predictions", SAMPLES / source, "--predictions-format", format]
    assert scores("docbin", "gold.spacy", *options)[score] == 1


def test_a_pipeline_is_scored_on_what_both_sides_have(koref, rules):
    Path("gold.tsv").write_text("부\tB-LC\n산\tI-LC\n \tO\n대\tB-LC\n구\tI-LC\n", encoding="utf8")
    assert koref("evaluate", "klue-ner", "gold.tsv", *rules.options).out.splitlines() == [
        "documents: 1",
        "                          P      R     F1",
        "entities              100.0   50.0   66.7",
        "  LC                  100.0   50.0   66.7",
    ]


def test_match_and_singletons(koref, scores, rules):
    srsly.write_jsonl("gold.jsonl", [GOLD])
    arguments = ["jsonlines", "gold.jsonl", *rules.options]
    assert scores(*arguments)["coref_conll_f"] == 1
    assert scores(*arguments, "--match", "exact")["coref_muc_f"] == 0
    assert scores(*arguments, "--singletons")["coref_b3_f"] == pytest.approx(0.8)
    done = koref("evaluate", *arguments)
    assert "head match; singletons left out" in done.out
    assert "no prediction for it: mentions" in done.err


def test_the_output_of_analyze_scores_as_its_pipeline_does(analyze, scores, rules):
    gold = list(FORMATS["conllu"](ECMT, Vocab(), losses=Counter()))
    srsly.write_jsonl("texts.jsonl", [{"text": doc.text} for doc in reversed(gold)])
    expected = scores("conllu", ECMT, "--trim-particles", *rules.options)
    for name in ("found.jsonl", "found.spacy"):
        analyze("-i", "texts.jsonl", "-o", name)
        found = scores("conllu", ECMT, "--trim-particles", "--predictions", name)
        assert expected.items() <= found.items()
    analyze(TEXT, "-o", "one.jsonl")
    analyze(TEXT, "-o", "one.spacy")
    found = scores("docbin", "one.spacy", "--predictions", "one.jsonl")
    assert (found["dep_las"], found["ents_f"], found["coref_conll_f"]) == (1, 1, 1)


def test_predictions_may_differ_in_spacing(scores):
    srsly.write_jsonl("gold.jsonl", [GOLD])
    (doc,) = FORMATS["jsonlines"]("gold.jsonl", Vocab())
    set_clusters(doc, [[mention for chain in get_clusters(doc) for mention in chain]])
    write_conll2012([doc], "found.conll")
    write_jsonlines([doc], "found.jsonl")
    gold = ["jsonlines", "gold.jsonl", "--match", "exact", "--predictions"]
    spaced = scores(*gold, "found.conll", "--predictions-format", "conll2012")
    assert spaced == scores(*gold, "found.jsonl")
    assert spaced["coref_muc_f"] == pytest.approx(2 / 3)


def test_documents_that_the_pipeline_trained_on(koref, scores, rules):
    shutil.copytree(rules.folder, "trained")
    srsly.write_gzip_json("trained/training_ids.json.gz", {"ecmt": ["sample-6", "other"]})
    arguments = ["conllu", ECMT, *rules.options, "--pipeline", "trained"]
    done = koref("evaluate", *arguments)
    assert "1 of 2 documents have ids that the pipeline trained on (ecmt" in done.err
    assert "documents: 2" in done.out and "Give --trim-particles" in done.err
    assert scores(*arguments, "--unseen")["documents"] == 1
    assert "warning" not in koref("evaluate", *arguments, "--unseen", "--trim-particles").err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("evaluate brat gold.jsonl", "Unknown format 'brat'; choose from conll"),
        ("evaluate klue-dp gold.jsonl", "gold.jsonl:1: expected 6"),
        ("evaluate docbin gold.jsonl", "gold.jsonl: not a .spacy file"),
        ("evaluate docbin absent.spacy", "absent.spacy: No such file"),
        ("evaluate jsonlines plain.jsonl", "plain.jsonl: holds no annotation"),
        ("evaluate jsonlines gold.jsonl --pipeline blank:xx", "nothing of what the gold marks"),
        ("evaluate jsonlines gold.jsonl --pipeline blank:xx --unseen", "training_ids.json.gz"),
        ("evaluate jsonlines gold.jsonl --predictions plain.jsonl", "The first is 'one'"),
        (
            "evaluate jsonlines gold.jsonl --predictions plain.jsonl --predictions-format json",
            "plain.jsonl:1: no 'tokens' field",
        ),
        ("convert brat gold.jsonl out.spacy", "Unknown format 'brat'"),
        ("convert jsonlines gold.jsonl .", "is a folder"),
        ("convert koconovel . gold.jsonl", "is the input"),
    ],
)
def test_a_failure_names_its_cause(koref, arguments, cause):
    srsly.write_jsonl("gold.jsonl", [GOLD])
    srsly.write_jsonl("plain.jsonl", [{"sentences": [["가"]]}])
    done = koref(*arguments.split())
    assert done.status and not done.out and cause in done.err
