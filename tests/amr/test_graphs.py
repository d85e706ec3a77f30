import random
from itertools import permutations

import penman
import pytest
import smatch as reference
from penman.models.amr import model
from spacy.vocab import Vocab

from spacy_koref.amr.graph import Edge, Graph, Node
from spacy_koref.amr.names import fold_names, unfold_names
from spacy_koref.amr.notation import quote, read_graph, write_graph
from spacy_koref.amr.repair import repair
from spacy_koref.amr.sequential.steps import assemble, linearize
from spacy_koref.amr.smatch import smatch
from spacy_koref.annotation.graphs import get_record
from spacy_koref.corpora.formats.penman import read_penman

AWKWARD = [
    "a",
    "a1",
    "x1",
    "-",
    "1/2",
    '"',
    "(b",
    "a~1",
    "#",
    "\\",
    ":ARG0",
    "a b",
    "\x1d",
    "가-01",
]
ROLES = ["ARG0", "ARG0-of", "ARG1", "mod", "mod-of", "domain", "consist-of", "consist-of-of"]


def random_graph(generator, labels, size, constants=0.25):
    def node():
        label = generator.choice(labels)
        if generator.random() < constants:
            return Node(generator.choice([label, quote(label)]), is_constant=True)
        return Node(label)

    def index():
        return generator.randrange(size)

    count = generator.randrange(2 * size)
    edges = tuple(Edge(index(), generator.choice(ROLES), index()) for _ in range(count))
    return Graph(tuple(node() for _ in range(size)), edges, index())


def is_same(first, second):
    return len(set(smatch(first, second))) == 1


@pytest.fixture(scope="module")
def golds(sample_folder):
    docs = read_penman(sample_folder / "train.txt", Vocab())
    return [read_graph(get_record(doc[:]).penman) for doc in docs]


def test_any_graph_is_repaired_into_valid_penman(assert_valid):
    generator = random.Random(0)
    for _ in range(500):
        graph = random_graph(generator, AWKWARD, generator.randint(1, 9))
        concepts = sum(not node.is_constant for node in graph.nodes)
        if (repaired := repair(graph)) is None:
            assert not concepts
            continue
        decoded = penman.decode(write_graph(repaired)[0], model=model)
        assert_valid(decoded)
        assert len(decoded.instances()) == concepts
        assert len(decoded.triples) == concepts + len(repaired.edges)


def test_a_valid_graph_is_written_unchanged(golds):
    cyclic = read_graph("(a / a :ARG0 (b / b :ARG1 a :polarity -) :ARG1-of (c / c :mod b))")
    for gold in [*golds, cyclic]:
        assert is_same(read_graph(write_graph(repair(gold))[0]), gold)


def test_alignment_marks_are_not_part_of_a_label():
    graph = read_graph('(a / go-01~e.1 :ARG0~e.2 "a~b"~e.3)')
    assert graph == Graph((Node("go-01"), Node('"a~b"', True)), (Edge(0, "ARG0", 1),))


def test_names_fold_and_unfold(golds):
    entity = fold_names(golds[11]).nodes[-1]
    assert (entity.label, entity.name, entity.wiki) == ("university", ("한빛", "대학교"), "-")
    assert all(is_same(unfold_names(fold_names(gold), "이름"), gold) for gold in golds)


@pytest.mark.parametrize("repeat", [False, True])
def test_a_linearized_graph_is_assembled_again(golds, repeat):
    for gold in map(fold_names, golds):
        steps, edges = linearize(gold, repeat=repeat)
        assert all(edge.parent < edge.child for edge in edges)
        again = assemble(steps, edges, [(0, 1)] * len(steps))
        assert is_same(again, gold)
        assert [node.name for node in again.nodes] == [node.name for node in gold.nodes]


def test_smatch_finds_the_best_mapping():
    def triples(graph, names):
        edges = [edge.forward() for edge in graph.edges]
        edges = [Edge(b, "domain", a) if role == "mod" else (a, role, b) for a, role, b in edges]
        concepts = {(names[i], node.label) for i, node in enumerate(graph.nodes)}
        return {
            (names[graph.root], "top"),
            *concepts,
            *((names[a], r, names[b]) for a, r, b in edges),
        }

    generator = random.Random(0)
    ours = best = 0
    for _ in range(100):
        found, gold = (repair(random_graph(generator, "abc", 5, constants=0)) for _ in range(2))
        wanted = triples(gold, range(5))
        most = max(len(triples(found, names) & wanted) for names in permutations(range(5)))
        counts = smatch(found, gold)
        assert counts == smatch(found, gold) and counts.matched <= most
        ours, best = ours + counts.matched, best + most
    assert ours >= 0.99 * best


def test_smatch_agrees_with_the_reference_implementation(golds):
    for found, gold in zip(golds, golds[3:] + golds[:3]):
        reference.match_triple_dict.clear()
        lines = [write_graph(repair(graph))[0] for graph in (found, gold)]
        matched, *totals = reference.get_amr_match(*lines)
        counts = smatch(found, gold)
        # The reference restarts at random, and may stop short of the best mapping.
        assert counts.matched >= matched and [counts.found, counts.gold] == totals
