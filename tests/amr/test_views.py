import pytest

import spacy_koref
from spacy_koref.annotation import set_clusters
from spacy_koref.annotation.graphs import Record, set_record

GRAPHS = {
    "그가 웃었다.": ("(u / 웃-01 :ARG0 (g / 그))", {"u": "웃", "g": "그"}),
    "박서연 교수는 오지 않았다.": (
        '(o / 오-01 :polarity - :ARG0 (p / person :name (n / 이름 :op1 "박서연")'
        " :ARG0-of (h / have-org-role-91 :ARG2 (k / 교수))))",
        {"o": "오", "p": "박서연", "n": "박서연", "h": "교수", "k": "교수"},
    ),
    "박서연 씨가 잤다.": (
        '(j / 자-01 :ARG0 (p / person :name (n / 이름 :op1 "박서연")))',
        {"j": "잤", "p": "박서연", "n": "박서연"},
    ),
}


@pytest.fixture
def doc():
    doc = spacy_koref.blank()(" ".join(GRAPHS))
    for sentence in doc.sents:
        graph, words = GRAPHS[sentence.text]
        places = {v: (at := sentence.text.index(w), at + len(w)) for v, w in words.items()}
        set_record(sentence, Record(graph, "parsed", places))
    return doc


def mention(doc, text):
    return doc.char_span(doc.text.index(text), doc.text.index(text) + len(text))


def test_a_sentence_graph_has_plain_roles_constants_and_tokens(doc):
    graph = list(doc.sents)[1]._.amr_graph
    assert graph.graph["top"] == "o"
    assert graph.nodes["o"]["constants"] == [(":polarity", "-")]
    assert graph.has_edge("h", "p", ":ARG0")
    assert [doc[i].text for i in graph.nodes["k"]["tokens"]] == ["교수"]


def test_without_chains_nothing_is_merged(doc):
    graph = doc._.amr_graph
    assert (len(graph), graph.graph["tops"]) == (10, [(0, "u"), (1, "o"), (2, "j")])


def test_coreferent_nodes_become_the_named_one(doc):
    set_clusters(doc, [[mention(doc, text) for text in ("그", "박서연 교수", "박서연 씨")]])
    graph = doc._.amr_graph
    person = (1, "p")
    assert graph.nodes[person]["members"] == [(0, "g"), person, (2, "p")]
    assert set(graph.predecessors(person)) == {(0, "u"), (1, "o"), (1, "h"), (2, "j")}
    assert list(graph.successors(person)) == [(1, "n")]
    assert len(graph) == 7


def test_a_doc_with_no_graphs_has_an_empty_one():
    assert len(spacy_koref.blank()("그가 웃었다.")._.amr_graph) == 0
