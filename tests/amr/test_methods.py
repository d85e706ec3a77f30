from itertools import combinations
from math import log

import numpy as np
import pytest

import spacy_koref
from spacy_koref.amr.anchored.aligner import align
from spacy_koref.amr.anchored.decoding import choose_edges, choose_runs
from spacy_koref.amr.anchored.lexicon import Lexicon, count_entries, learn_lexicon
from spacy_koref.amr.graph import Graph, Node
from spacy_koref.amr.names import fold_names
from spacy_koref.amr.notation import read_graph
from spacy_koref.amr.sentence import read_sentence
from spacy_koref.amr.sequential.inventory import END
from spacy_koref.amr.sequential.search import beam_search
from spacy_koref.amr.sequential.steps import Step
from spacy_koref.korean.concepts.numerals import read_number


def pair(text, graph):
    return read_sentence(spacy_koref.blank()(text)[:]), fold_names(read_graph(graph))


def test_the_aligner_places_spelt_and_implied_nodes():
    sentence, gold = pair(
        "소비자는 부산과 사과를 2만 번 부르지 않았다.",
        """(b / 부르-02 :polarity - :frequency 20000 :ARG0 (s / 사람 :ARG0-of (c / 소비-01))
            :ARG1 (a / and :op1 (p / city :name (n / 이름 :op1 "부산")) :op2 (x / 사과)))""",
    )
    graph, implied = align(sentence, gold)
    places = {n.label: "".join(t.text for t in sentence[slice(*n.span)]) for n in graph.nodes}
    assert places == {
        **{"부르-02": "부르", "20000": "2만", "소비-01": "소비자", "city": "부산", "사과": "사과"},
        **{"-": "않", "사람": "소비자", "and": "과"},
    }
    assert {graph.nodes[index].label for index in implied} == {"-", "사람", "and"}


def test_a_sentence_can_be_held_out_of_the_lexicon():
    first, second = pair("배를 판다.", "(a / 팔-02 :ARG1 (b / 배))"), pair("배다.", "(b / 배)")
    tables = learn_lexicon(*map(list, zip(first, second)))
    assert Lexicon(tables).senses("팔") == ["팔-02"]
    without = Lexicon(tables, count_entries([first[0]], [first[1]]))
    assert (without.senses("팔"), without.get("readings", "배")) == ([], {"배": 1})


def test_the_chosen_runs_are_the_best_that_do_not_overlap():
    extents = list(combinations(range(5), 2))
    for gains in np.random.default_rng(0).normal(size=(30, len(extents))):
        legal = [
            runs
            for size in range(5)
            for runs in combinations(range(len(extents)), size)
            if all(extents[a][1] <= extents[b][0] for a, b in combinations(runs, 2))
        ]
        best = max(legal, key=lambda runs: gains[list(runs)].sum())
        assert choose_runs(extents, gains, 4) == list(best)


def test_a_predicate_gets_each_argument_once():
    graph = Graph((Node("a"), Node("b"), Node("go-01")))
    parents = np.array([[0.0, 0.0, 1.0]] * 3)
    labels = np.zeros((3, 3, 4))
    labels[0, 2, :2], labels[1, 2, :2] = (0.9, 0.1), (0.6, 0.4)
    roles = ["ARG0", "ARG1", "ARG0-of", "ARG1-of"]
    pairs = np.argwhere(np.ones((3, 3)))
    tables = [parents.ravel(), parents.ravel(), labels.reshape(9, 4)]
    linked = choose_edges(graph, pairs, tables, roles, 0.5)
    assert (linked.root, linked.edges) == (2, ((2, "ARG0", 0), (2, "ARG1", 1)))


@pytest.mark.parametrize("width, label", [(1, "a"), (2, "b")])
def test_a_wider_beam_recovers_from_a_greedy_choice(width, label):
    following = {"": {"a": 0.6, "b": 0.4}, "a": {END: 0.3}, "b": {END: 0.9}}

    def expand(alive):
        rows = [following["".join(step.label for step in each.steps)] for each in alive]
        return [[(Step(label), log(p)) for label, p in row.items()] for row in rows]

    assert beam_search(expand, [5], width) == [[Step(label)]]


@pytest.mark.parametrize(
    "text, number",
    [
        *[
            ("1,230", "1230"),
            ("2천여만", "20000000"),
            ("3.30", "3.3"),
            ("삼십오", "35"),
            ("만", "10000"),
        ],
        *[("1억2천만", "120000000"), ("열두", "12"), ("둘째", "2"), ("0", "0")],
        *[("", None), ("이삼", None), ("1,2", None), ("9" * 99, None)],
    ],
)
def test_numbers_are_read(text, number):
    assert read_number(text) == number
