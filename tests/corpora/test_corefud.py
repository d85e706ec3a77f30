"""Mention heads and dropped subjects, to and from CorefUD."""

import re
from collections import Counter

import pytest
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_koref.annotation import get_clusters, set_clusters
from spacy_koref.annotation.references import DROPPED_KEY, Reference, set_references
from spacy_koref.corpora import CorpusError, format_conllu, project_chains, read_modern

HEADER = "# newdoc id = d\n# global.Entity = eid-etype-head-other\n"


def row(number, form, marks="", head="_", deps="_"):
    dep, misc = "_" if head == "_" else "dep", f"Entity={marks}" if marks else "_"
    return f"{number}\t{form}\t_\t_\t_\t_\t{head}\t{dep}\t{deps}\t{misc}\n"


def heads(doc):
    return re.findall(r"--(\d+)", format_conllu(doc))


def subjects(doc):
    return [
        (each.predicate.text, each.antecedent and each.antecedent.text, each.speaker)
        for each in doc._.dropped_subjects
    ]


# Both of the first two words hang on the verb.
TREE = row(1, "서울", "(e1--{}", 3) + row(2, "강남에", "e1)", 3) + row(3, "간다", head=0)


@pytest.mark.parametrize("syntax", [True, False])
@pytest.mark.parametrize("head", ["1", "2"])
def test_a_given_head_is_written_back(read, head, syntax):
    docs, _ = read("conllu", HEADER + TREE.format(head), syntax=syntax)
    (doc,) = DocBin(store_user_data=True, docs=docs).get_docs(Vocab())
    assert heads(doc) == heads(project_chains(doc, doc)) == [head]


def test_a_head_counts_empty_nodes_and_skips_gaps(read):
    rows = row(1, "a", "(e1[1/2]--3") + row("1.1", "_", "e1[1/2])") + row(2, "b") + row(3, "c")
    rows += row(4, "d", "(e1[2/2]--3") + row(5, "e", "e1[2/2])")
    (doc,), _ = read("conllu", HEADER + rows)
    assert heads(doc) == ["4"]


def test_a_head_outside_its_mention_is_counted(read):
    (doc,), losses = read("conllu", HEADER + TREE.format(7))
    assert heads(doc) == ["2"]
    assert losses == {"mention heads dropped for being no word of the mention": 1}


def test_a_prediction_takes_its_heads_from_the_tree_and_not_from_the_gold_mentions(read):
    (gold,), _ = read("conllu", HEADER + TREE.format(2))
    found = Doc(Vocab(), words=["서울", "강남", "에", "간다"])
    set_clusters(found, [[found[:2]]])
    assert heads(project_chains(found, gold)) == ["1"]


def test_an_empty_subject_is_a_dropped_subject(read):
    first = row(1, "민준은", "(e1--1)") + row(2, "왔다")
    second = row("0.1", "_", "(e1--1)", deps="2:nsubj:pass") + row(1, "곧")
    second += row("1.1", "_", "(e1--1)", deps="2:obj") + row(2, "잡혔다")
    (doc, other), losses = read("conllu", f"{HEADER}{first}\n{second}\n{HEADER}{first}")
    assert subjects(doc) == [("잡혔다", "민준은", None)]
    assert losses == {"mentions of empty nodes dropped": 1}
    assert DROPPED_KEY in other.spans
    (unmarked,), _ = read("conllu", HEADER + first)
    assert DROPPED_KEY not in unmarked.spans
    with pytest.raises(CorpusError, match=":3: the predicate, 2, is not among"):
        read("conllu", HEADER + row("0.1", "_", "(e1--1)", deps="2:nsubj") + row(1, "곧"))


def test_the_modern_samples_come_back(read, sample_folder):
    docs = list(read_modern(sample_folder / "modern/dev", Vocab()))
    back, losses = read("conllu", "".join(format_conllu(d, n) for n, d in enumerate(docs, 1)))
    assert not losses and list(map(subjects, back)) == list(map(subjects, docs))
    assert subjects(back[1]) == [("만났어.", "나", "서아"), ("열었대.", "걔", None)]


def test_a_parsed_doc_with_no_chain(read):
    words = ["민준", "이", "왔다", "어제", "사", "았다", "는", "책", "줘"]
    arcs = {"heads": [2, 0, 2, 4, 7, 4, 4, 8, 8], "deps": ["dep"] * 9}
    doc = Doc(Vocab(), words=words, **arcs)
    set_clusters(doc, [[doc[3:8]]])
    found = [Reference(doc[4:7], doc[:1]), Reference(doc[8:], None, "a b|c"), Reference(doc[2:3])]
    set_references(doc, DROPPED_KEY, found)
    losses = Counter()
    written = format_conllu(doc, losses=losses)
    assert losses == {"dropped subjects left out for want of a predicate or an entity": 1}
    rows = [line.split("\t") for line in written.split("\n") if line[:1].isdigit()]
    # The first node stands before the mention that holds its predicate.
    empty = [(row[0], row[8]) for row in rows if "." in row[0]]
    assert empty == [("0.1", "2:nsubj"), ("5.1", "6:nsubj")]
    assert all(row[8] == f"{row[6]}:{row[7]}" for row in rows if "." not in row[0])
    (back,), _ = read("conllu", written)
    assert subjects(back) == [("사 았다 는", "민준", None), ("줘", None, "a b|c")]
    assert [len(chain) for chain in get_clusters(back)] == [1, 1]


def test_projection_leaves_nothing_of_the_gold(sample_folder):
    gold = next(read_modern(sample_folder / "modern/dev", Vocab()))
    found = Doc(Vocab(), words=list("".join(gold.text.split())))
    assert not project_chains(found, gold)._.dropped_subjects
    assert not project_chains(found, gold)._.quotes
    set_references(found, DROPPED_KEY, [Reference(found[-3:-2], found[:2])])
    assert subjects(project_chains(found, gold)) == [("올랐다.", "배준호", None)]
