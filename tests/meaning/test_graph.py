import pytest

from spacy_koref.annotation import set_clusters
from spacy_koref.annotation.graphs import Record, set_record
from spacy_koref.annotation.references import DROPPED_KEY, Reference, set_references

GRAPHS = {
    "그가 왔다.": ("(o / 오-01 :ARG0 (g / 그))", {"o": "왔", "g": "그"}),
    "박서연은 웃었다.": (
        '(u / 웃-01 :ARG0 (p / person :name (n / 이름 :op1 "박서연")))',
        {"u": "웃", "p": "박서연", "n": "박서연"},
    ),
    "집을 샀다.": ("(s / 사-01 :ARG1 (j / 집))", {"s": "샀", "j": "집"}),
    "경찰에 체포됐다.": ("(c / 체포-01 :ARG0 (k / 경찰))", {"c": "체포", "k": "경찰"}),
    "지금은 배우이다.": ("(b / 배우 :time (j / 지금))", {"b": "배우", "j": "지금"}),
    "어제 떠났다.": ("(t / 떠나-01 :ARG0 (e / 어제))", {"t": "떠났", "e": "어제"}),
}
PREDICATES = ["샀다", "체포됐다", "배우이다", "떠났다"]


def span(doc, text):
    return doc.char_span(doc.text.index(text), doc.text.index(text) + len(text))


@pytest.fixture
def doc(korean):
    doc = korean(" ".join(GRAPHS))
    for sentence in doc.sents:
        graph, words = GRAPHS[sentence.text]
        places = {v: (at := sentence.text.index(w), at + len(w)) for v, w in words.items()}
        set_record(sentence, Record(graph, "parsed", places))
    return doc


def drop(doc, mention, speaker=None, score=0.9):
    references = [Reference(span(doc, text), mention, speaker, score) for text in PREDICATES]
    set_references(doc, DROPPED_KEY, references)


def added(doc):
    edges = doc._.amr_graph.edges(data=True)
    return [
        (source, data["role"], target) for source, target, data in edges if "is_dropped" in data
    ]


def deeds(node):
    """떠났다 is not among them, because the parser has filled its role."""
    return [((2, "s"), ":ARG0", node), ((3, "c"), ":ARG1", node), ((4, "b"), ":domain", node)]


def test_a_persons_deeds_meet_in_the_chains_node(doc):
    set_clusters(doc, [[span(doc, "그"), span(doc, "박서연")]])
    drop(doc, span(doc, "그"))
    assert added(doc) == deeds((1, "p"))
    assert not list(doc.sents)[2]._.amr_graph.has_node("p")


def test_an_antecedent_needs_no_chain(doc):
    drop(doc, span(doc, "박서연"))
    assert added(doc) == deeds((1, "p"))


def test_a_speaker_who_is_never_mentioned_gets_one_node(doc):
    drop(doc, None, "writer")
    assert added(doc) == deeds((2, "speaker writer"))
    assert doc._.amr_graph.nodes[2, "speaker writer"]["speaker"] == "writer"


def test_a_doubtful_subject_adds_nothing(doc):
    drop(doc, span(doc, "박서연"), score=0.3)
    assert added(doc) == []
