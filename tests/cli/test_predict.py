"""`koref predict`, and dropped subjects and quotations in `koref evaluate`."""

import json
from pathlib import Path

import pytest
import srsly
from spacy.vocab import Vocab

from spacy_koref.annotation import get_clusters
from spacy_koref.batch.records import to_record
from spacy_koref.corpora import FORMATS, read_conllu, read_modern, write_conll2012

SAMPLES = Path(__file__).parents[2] / "assets" / "samples"
ECMT, MODERN = SAMPLES / "ecmt/dev.conllu", SAMPLES / "modern/dev/sample.jsonl"


def frame(path):
    """All but the last column, which has the chains."""
    return [line.rsplit("\t", 1)[0] for line in Path(path).read_text("utf8").strip().split("\n")]


@pytest.mark.parametrize("format", ["conllu", "conll2012"])
def test_found_chains_are_written_on_the_golds_tokens_and_ids(koref, rules, format):
    rows = ["김민준은", "부산에서", "태어났다", None, "그는", "부산을", "떠났다"]
    numbers = [1, 2, 3, 0, 1, 2, 3]
    lines = [f"{n}\t{form}" + "\t_" * 8 if n else "" for n, form in zip(numbers, rows)]
    lines[4:4] = ["# sent_id = s9", "# text = 그는 부산을 떠났다"]
    heading = ["# newdoc id = x", "# global.Entity = eid-etype-head-other", "# sent_id = s7"]
    heading.append("# text = 김민준은 부산에서 태어났다")
    Path("gold").write_text("\n".join(heading + lines), encoding="utf8")
    if format == "conll2012":
        write_conll2012(list(read_conllu("gold", Vocab())), "gold")
    assert koref("predict", format, "gold", "found", *rules.options).status == 0
    assert frame("found") == frame("gold")
    (doc,) = FORMATS[format]("found", Vocab())
    assert ["부산에서", "부산을"] in [[m.text for m in chain] for chain in get_clusters(doc)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("conllu gold gold", "is the input"),
        ("conllu gold .", "is a folder"),
        ("conllu gold out --pipeline blank:xx", "no component for coreference"),
        ("conllu gold out --predictions trees", "trees: holds no coreference"),
    ],
)
def test_a_failure_names_its_cause(koref, arguments, cause):
    Path("gold").write_bytes(ECMT.read_bytes())
    Path("trees").write_bytes((SAMPLES / "ud-korean-gsd/dev.conllu").read_bytes())
    done = koref("predict", *arguments.split())
    assert done.status == 1 and cause in done.err
    assert Path("gold").read_bytes() == ECMT.read_bytes() and not Path("out").exists()


@pytest.mark.parametrize("options", [[], ["--trim-particles"]])
def test_references_are_scored_from_each_kind_of_file(koref, options):
    koref("convert", "modern", MODERN, "found.spacy")
    koref("predict", "modern", MODERN, "found.conllu", "--predictions", MODERN)
    srsly.write_jsonl("found.json", map(to_record, read_modern(MODERN, Vocab())))
    spaced = Path("found.conllu").read_text("utf8").replace("SpaceAfter=No", "_")
    Path("spaced.conllu").write_text(spaced, encoding="utf8")
    for found, quotes in [
        ([MODERN], 1),
        (["found.spacy"], 1),
        (["found.json", "--predictions-format", "json"], 1),
        (["found.conllu"], None),
        (["spaced.conllu"], None),
    ]:
        done = koref("evaluate", "modern", MODERN, "--json", *options, "--predictions", *found)
        scores = json.loads(done.out)
        assert (scores["coref_genre_f"], scores["dropped_f"], scores["quotes_f"]) == (1, 1, quotes)
        assert ("no prediction for it: quotes" in done.err) == (quotes is None)


def test_the_table_shows_them(koref):
    assert koref("evaluate", "modern", MODERN, "--predictions", MODERN).out.splitlines()[-5:] == [
        "CoNLL, genres' mean                 100.0",
        "  article                           100.0",
        "  chat                              100.0",
        "dropped subjects      100.0  100.0  100.0",
        "quotations            100.0  100.0  100.0",
    ]
