"""Our components beside spaCy's own."""

import pytest
import spacy
from spacy.cli.evaluate import evaluate
from spacy.matcher import Matcher, PhraseMatcher
from spacy.tokens import DocBin

from spacy_koref.batch.records import to_record
from spacy_koref.corpora import FORMATS
from spacy_koref.display import render

TEXT = "김민준 교수는 2020년 3월에 부산에서 강연했다. 그는 의사다."


@pytest.fixture(scope="module")
def own():
    return spacy.load("spacy_koref")


def chains(doc):
    return [[mention.text for mention in chain] for chain in doc._.coref_clusters]


def test_matchers(bundle):
    matcher, phrases = Matcher(bundle.vocab), PhraseMatcher(bundle.vocab)
    matcher.add("place", [[{"ENT_TYPE": "LC"}, {"POS": "ADP"}]])
    phrases.add("job", [bundle.make_doc("의사")])
    doc = bundle(TEXT)
    assert [span.text for span in matcher(doc, as_spans=True)] == ["부산에서"]
    assert [span.text for span in phrases(doc, as_spans=True)] == ["의사"]


def test_analyze_pipes_finds_no_problem(bundle):
    analysis = bundle.analyze_pipes()
    assert not any(analysis["problems"].values())
    assigned = {name: analysis["attrs"][name]["assigns"] for name in ("doc.ents", "token.dep")}
    assert assigned == {"doc.ents": ["ner"], "token.dep": ["parser"]}


@pytest.mark.parametrize("merger", ["merge_entities", "merge_noun_chunks"])
@pytest.mark.parametrize(
    "place", [{"after": "ner"}, {"after": "mentions"}, {"last": True}], ids=str
)
def test_merging_tokens_anywhere_in_the_pipeline(own, merger, place):
    plain = own(TEXT)
    own.add_pipe(merger, **place)
    try:
        doc = own(TEXT)
    finally:
        own.remove_pipe(merger)
    assert len(doc) < len(plain)
    assert ["김민준 교수", "그"] in chains(doc)
    assert to_record(doc)["mentions"] and "김민준 교수" in render(doc)
    assert doc._.resolved_text == plain._.resolved_text
    for sentence in doc.sents:
        aligned = [token for tokens in sentence._.amr_alignments.values() for token in tokens]
        assert aligned and all(sentence.start <= token.i < sentence.end for token in aligned)
    assert len(doc._.amr_graph) > 3


def test_splitting_a_token_after_the_pipeline(bundle):
    doc = bundle(TEXT)
    before = chains(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[0], ["김", doc[0].text[1:]], heads=[(doc[0], 1), doc[1]])
    assert chains(doc) == before
    assert doc._.coref_clusters[0][1]._.coref_cluster.main.text == before[0][0]


@pytest.mark.parametrize(
    ("format", "path", "metric"),
    [
        ("klue-ner", "klue-ner/dev.tsv", "ents_f"),
        ("klue-dp", "klue-dp/dev.tsv", "dep_las"),
        ("koconovel", "koconovel/dev", "coref_conll_f"),
        ("penman", "korean-amr/dev.txt", "smatch_f"),
    ],
)
def test_spacy_evaluate(korean, repository, tmp_path, format, path, metric):
    golds = FORMATS[format](repository / "assets/samples" / path, korean.vocab)
    DocBin(docs=golds, store_user_data=True).to_disk(tmp_path / "gold.spacy")
    scores = evaluate("spacy_koref", tmp_path / "gold.spacy", tmp_path / "out.json", silent=False)
    assert scores[metric] > 0.3
