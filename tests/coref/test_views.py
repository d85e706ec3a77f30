import dataclasses
import gc
import weakref

import pytest
import spacy
from spacy.tokens import Doc, DocBin

import spacy_koref
from spacy_koref.annotation import set_clusters
from spacy_koref.coref import views
from spacy_koref.coref.links import write_chains


@pytest.fixture(scope="module")
def nlp():
    return spacy_koref.blank()


def find(doc, text):
    start = doc.text.index(text)
    return doc.char_span(start, start + len(text))


@pytest.fixture
def doc(nlp):
    doc = nlp("이도현은 부산에 산다. 그는 거기서 일한다.")
    spans = [find(doc, text) for text in ("이도현", "부산", "그", "거기")]
    write_chains(doc, [(span.start, span.end) for span in spans], [(2, 0, 0.9), (3, 1, 0.6)])
    return doc


def test_a_cluster_has_mentions_a_main_mention_and_scores(doc):
    person, place = doc._.coref_clusters
    assert [mention.text for mention in person] == ["이도현", "그"]
    assert place.mentions == tuple(doc.spans["coref_clusters_2"])
    assert (person.main.text, person.scores, len(person)) == ("이도현", (0.9, 0.9), 2)
    assert person[1].text == "그"
    assert repr(place) == "Cluster('부산': '부산', '거기')"
    with pytest.raises(dataclasses.FrozenInstanceError):
        person.main = place.main


def test_gold_chains_have_no_scores(doc):
    set_clusters(doc, [[find(doc, "이도현"), find(doc, "그")]])
    doc.spans["coref_clusters_2"] = []
    assert [cluster.scores for cluster in doc._.coref_clusters] == [(None, None)]


@pytest.mark.parametrize(
    "mentions, main",
    [
        (["그녀", "화가", "수아", "박수아"], "박수아"),
        (["박 교수", "박수아", "그녀"], "박수아"),
        (["그녀", "어제 만난 화가", "손님"], "어제 만난 화가"),
        (["대한민국의 화가", "멀리서 온 박수아"], "멀리서 온 박수아"),
        (["그녀", "자신"], "그녀"),
    ],
)
def test_the_main_mention(nlp, mentions, main):
    doc = nlp(" ".join(f"{mention}도 왔다." for mention in mentions))
    set_clusters(doc, [[find(doc, mention) for mention in mentions]])
    assert doc._.coref_clusters[0].main.text == main


def test_the_main_mention_in_another_language():
    words, pos = ["She", "a", "poet", "Ann", "Lee"], ["PRON", "DET", "NOUN", "PROPN", "PROPN"]
    doc = Doc(spacy.blank("en").vocab, words=words, pos=pos)
    set_clusters(doc, [[doc[:1], doc[1:3], doc[3:]]])
    assert doc._.coref_clusters[0].main.text == "Ann Lee"


def test_a_span_finds_its_cluster(doc):
    assert find(doc, "거기")._.coref_cluster == doc._.coref_clusters[1]
    assert find(doc, "산다")._.coref_cluster is None
    assert doc[0:0]._.coref_cluster is None


def test_a_span_sees_changed_chains(doc):
    he, there, verb = (find(doc, text) for text in ("그", "거기", "산다"))
    assert verb._.coref_cluster is None
    doc.spans["coref_clusters_1"].append(verb)
    assert len(verb._.coref_cluster) == 3
    set_clusters(doc, [[he, there]])
    assert he._.coref_cluster.mentions == (he, there)
    del doc.spans["coref_clusters_1"]
    assert he._.coref_cluster is None


def test_a_loop_over_spans_reads_each_chain_once(doc, monkeypatch):
    calls = []
    monkeypatch.setattr(views, "find_main", lambda spans, _: calls.append(spans) or spans[0])
    found = [doc[i : i + 1]._.coref_cluster for i in range(len(doc))]
    assert any(found)
    assert len(calls) == 2


def test_the_views_neither_pin_a_doc_nor_store_anything_on_it(nlp, doc):
    shown = repr(doc._.coref_clusters)
    assert doc.user_data == {}
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (copy,) = DocBin().from_bytes(stored).get_docs(nlp.vocab)
    assert repr(copy._.coref_clusters) == shown
    assert copy._.coref_clusters[0].scores == (0.9, 0.9)
    reference = weakref.ref(copy)
    del copy
    gc.collect()
    assert reference() is None


def test_a_doc_without_chains(nlp):
    assert nlp("")._.coref_clusters == nlp("비가 온다.")._.coref_clusters == []
