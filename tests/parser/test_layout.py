import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from spacy_koref.parser.gold import ROOT, gold_arcs, gold_sentence_starts
from spacy_koref.parser.layout import MAX_WORDS, find_words, write_tree
from spacy_koref.parser.scoring import score_attachment
from spacy_koref.words import sentence_starts


def parse_as(doc, gold):
    words = find_words(doc, "eojeol", gold_sentence_starts(doc, gold))
    heads, labels = gold_arcs(doc, words, gold)
    ids = np.array([doc.vocab.strings.add(label) for label in labels], dtype=np.uint64)
    write_tree(doc, words, heads, ids)
    return doc


def gold_doc(vocab, heads=(1, 4, 3, 4, 4), first="DP"):
    words = ["그", "학생들은", "서울(수도)의", "지하철역에서", "공부했다."]
    return Doc(vocab, words, heads=list(heads), deps=[first, "NP_SBJ", "NP_MOD", "NP_AJT", "ROOT"])


def test_one_token_carries_each_arc_and_the_rest_attach_inside(korean):
    gold = gold_doc(korean.vocab)
    doc = parse_as(korean(gold.text), gold)
    arcs = {t.text: (t.dep_, t.head.text) for t in doc}
    assert arcs["학생"] == ("NP_SBJ", "공부")
    assert (arcs["들"], arcs["은"]) == (("affix", "학생"), ("case", "학생"))
    assert (arcs["서울"][0], arcs["수도"]) == ("NP_MOD", ("appos", "서울"))
    assert "".join(t.text_with_ws for t in doc[1].subtree) == "그 학생들은 "
    assert [chunk.text for chunk in doc.noun_chunks] == ["그 학생들", "서울", "수도", "지하철역"]


def test_attachment_is_scored_over_gold_words(korean):
    gold = gold_doc(korean.vocab)
    doc = parse_as(korean(gold.text), gold_doc(korean.vocab, (1, 4, 4, 4, 4), first="NP"))
    assert score_attachment([Example(doc, gold)]) == {"dep_uas": 0.8, "dep_las": 0.6}


def test_the_windows_of_a_long_sentence_form_one_tree(korean):
    doc = korean("\n " + "밥을 먹고 " * MAX_WORDS)
    words = find_words(doc, "eojeol", sentence_starts(doc))
    heads = np.arange(1, 2 * MAX_WORDS + 1)
    heads[np.cumsum(words.lengths) - 1] = ROOT
    write_tree(doc, words, heads, np.full(len(heads), doc.vocab.strings.add("NP"), np.uint64))
    assert list(words.lengths) == [MAX_WORDS, MAX_WORDS]
    assert [t.i for t in doc if t.head == t] == [len(doc) - 2]
    assert len(list(doc.sents)) == 1
