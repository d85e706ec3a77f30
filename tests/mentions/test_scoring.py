import pickle

import pytest
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from spacy.vocab import Vocab

from spacy_koref.annotation import set_scope
from spacy_koref.mentions.scoring import make_mention_scorer, score_mentions

VOCAB = Vocab()


def example(gold, found, scope="all"):
    """The two Docs have different tokens, and mentions are given by character."""
    reference = Doc(VOCAB, words=["ab", "c", "de"], spaces=[False] * 3)
    predicted = Doc(VOCAB, words=list("abcde"), spaces=[False] * 5)
    if found is not None:
        predicted.spans["mentions"] = [predicted.char_span(*mention) for mention in found]
    if gold is not None:
        reference.spans["mentions"] = [reference.char_span(*mention) for mention in gold]
        set_scope(reference, scope)
    return Example(predicted, reference)


def test_nested_mentions_are_compared_by_character():
    scores = score_mentions([example([(0, 2), (0, 3)], [(0, 2), (0, 3), (1, 3), (3, 5)])])
    assert scores == {"mentions_p": 0.5, "mentions_r": 1, "mentions_f": pytest.approx(2 / 3)}


def test_only_spans_of_the_references_scope_or_of_none_are_scored():
    found = [(0, 2, "people"), (2, 3, "names"), (0, 3, "all"), (3, 5, "NP")]
    assert score_mentions([example([(0, 2), (3, 5)], found, "people")])["mentions_f"] == 1


def test_unannotated_references_are_skipped():
    unannotated = example(None, [(0, 2)])
    assert score_mentions([unannotated]) == {f"mentions_{key}": None for key in "prf"}
    assert score_mentions([unannotated, example([(0, 2)], [(0, 2)])])["mentions_f"] == 1
    assert score_mentions([example([(0, 2)], None)])["mentions_f"] == 0


def test_another_text_is_refused():
    with pytest.raises(ValueError, match="another text"):
        score_mentions([Example(Doc(VOCAB, words=["x"]), example([], []).reference)])


def test_the_registered_scorer_pickles_with_head_match():
    make = registry.scorers.get("spacy_koref.MentionScorer.v1")
    examples = [example([(0, 3)], [(1, 3)])]
    assert make()(examples)["mentions_f"] == 0
    assert pickle.loads(pickle.dumps(make(match="head")))(examples)["mentions_f"] == 1
    with pytest.raises(ValueError, match="exact, head"):
        make_mention_scorer(match="partial")
