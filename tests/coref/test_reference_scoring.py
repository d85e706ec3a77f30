import pytest
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_koref.annotation import set_clusters
from spacy_koref.annotation.references import DROPPED_KEY, QUOTES_KEY, Reference, set_references
from spacy_koref.coref.scoring import score_coref
from spacy_koref.corpora import read_modern


@pytest.fixture
def golds(repository):
    """An article, with one dropped subject and one quotation, and a chat, with two subjects."""
    return list(read_modern(repository / "assets/samples/modern/dev", Vocab()))


def example(gold, key=DROPPED_KEY, references=()):
    """The found Doc has a token for each character. A reference is (words, words, speaker)."""
    doc = Doc(gold.vocab, words=list(gold.text), spaces=[False] * len(gold.text))

    def span(words):
        return words and doc[(start := doc.text.index(words)) : start + len(words)]

    set_references(doc, key, [Reference(span(a), span(b), who) for a, b, who in references])
    return Example(doc, gold)


@pytest.mark.parametrize(
    ("found", "precision", "recall"),
    [
        ([("만났어", None, "서아"), ("열었대", "지호", None)], 1, 1),
        ([("만났어", "나", None)], 1, 0.5),
        ([("만났어", "걔", "서아")], 1, 0.5),  # the speaker decides
        ([("열었대", "지호를", None), ("빵집", "걔", None)], 1, 0.5),  # one pair, by the eojeol
        ([("열었대", "지호", None), ("만났어", "요즘", None)], 0.5, 0.5),
        ([("열었대", "지호", None), ("만났어", None, "민재")], 0.5, 0.5),
        # The entity is mentioned in those sentences, or nobody is named.
        ([("열었대", "걔", None), ("해", "지호", None), ("봤어", None, "서아")], 1, 0.5),
        ([("열었대", "걔", None), ("해", "요즘", None), ("만났어", None, None)], 1, 0.5),
    ],
)
def test_dropped_subjects(golds, found, precision, recall):
    scores = score_coref([example(golds[1], DROPPED_KEY, found)])
    assert (scores["dropped_p"], scores["dropped_r"]) == (precision, recall)
    assert scores["dropped_f"] == pytest.approx(2 * precision * recall / (precision + recall))


@pytest.mark.parametrize(
    ("found", "precision", "recall"),
    [
        ([('"선수', "배준호 감독", None)], 1, 1),
        ([('"선수', "배 감독", None), ("버스", None, None)], 1, 1),
        ([('"선수', "배 감독", None), ("버스", "배 감독", None)], 0.5, 1),
        ([('"선수', "기자들", None)], 0, 0),
    ],
)
def test_quotations(golds, found, precision, recall):
    scores = score_coref([example(golds[0], QUOTES_KEY, found)])
    assert (scores["quotes_p"], scores["quotes_r"]) == (precision, recall)


def test_what_the_gold_does_not_mark_is_not_scored(golds):
    wrong = example(golds[0], DROPPED_KEY, [("올랐다", "기자들", None)])
    del wrong.reference.spans[DROPPED_KEY], wrong.reference.spans[f"{DROPPED_KEY}_mentions"]
    assert score_coref([wrong])["dropped_f"] is None
    assert score_coref([wrong, Example(golds[1], golds[1])])["dropped_f"] == 1


def test_each_genre_weighs_the_same(golds):
    article, chat = Example(golds[0], golds[0]), example(golds[1])
    set_clusters(chat.predicted, [])
    scores = score_coref([article, article, article, chat])
    assert scores["coref_per_genre"] == {"article": {"f": 1}, "chat": {"f": 0}}
    assert scores["coref_genre_f"] == 0.5 < scores["coref_conll_f"]
