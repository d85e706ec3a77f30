import pickle
import subprocess
import sys

import pytest
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from spacy.vocab import Vocab

from spacy_koref.annotation import set_clusters, set_scope
from spacy_koref.coref.scoring import make_coref_scorer, score_coref

VOCAB = Vocab()
PERSON, PLACE = [(0, 2), (4, 5)], [(2, 3), (6, 7)]


def example(gold, found, scope="all"):
    """The two Docs have different tokens, and chains are given by character."""
    docs = []
    for words, chains in [(["ab", "c", "d", "e", "f", "g", "hi"], gold), ("abcdefghi", found)]:
        doc = Doc(VOCAB, words=list(words), spaces=[False] * len(words))
        if chains is not None:
            set_clusters(doc, [[doc.char_span(*mention) for mention in c] for c in chains])
            set_scope(doc, scope)
        docs.append(doc)
    return Example(docs[1], docs[0])


def test_chains_are_compared_by_character():
    scores = score_coref([example([PERSON, PLACE], [PLACE, PERSON])])
    assert scores.pop("coref_per_scope") == {"all": {"f": 1.0}}
    scores = {name: score for name, score in scores.items() if score is not None}
    assert scores == {f"coref_{n}_f": 1.0 for n in ("conll", "muc", "b3", "ceafe", "lea", "macro")}


def test_head_match_needs_only_the_last_character():
    examples = [example([PERSON], [[(1, 2), (0, 2), (4, 5)]])]
    assert score_coref(examples)["coref_muc_f"] == pytest.approx(2 / 3)
    assert score_coref(examples, match="head")["coref_conll_f"] == 1


def test_singletons_count_on_request():
    examples = [example([PERSON, [(2, 3)]], [PERSON])]
    assert score_coref(examples)["coref_conll_f"] == 1
    assert score_coref(examples, singletons=True)["coref_ceafe_f"] == pytest.approx(2 / 3)


def test_where_only_people_are_marked_other_chains_are_not_wrong():
    examples = [example([PERSON], [PERSON, PLACE], scope) for scope in ("people", "names", "names")]
    scores = score_coref(examples)
    assert scores["coref_per_scope"] == {"people": {"f": 1}, "names": {"f": pytest.approx(2 / 3)}}
    assert scores["coref_macro_f"] == pytest.approx(5 / 6)
    assert scores["coref_conll_f"] == pytest.approx(3 / 4)
    touches_a_singleton = example([PERSON, [(2, 3)]], [PERSON, PLACE], "people")
    assert score_coref([touches_a_singleton])["coref_conll_f"] == pytest.approx(2 / 3)


def test_unannotated_references_are_skipped_but_empty_ones_are_not():
    right = example([PERSON], [PERSON])
    assert score_coref([example(None, [PLACE])]) == dict.fromkeys(score_coref([right]))
    assert score_coref([right, example(None, [PLACE])])["coref_conll_f"] == 1
    assert score_coref([right, example([], [PLACE])])["coref_conll_f"] < 1


def test_another_text_is_refused():
    with pytest.raises(ValueError, match="another text"):
        score_coref([Example(Doc(VOCAB, words=["x"]), example([PERSON], []).reference)])


def test_the_registered_scorer_pickles_with_its_settings():
    scorer = pickle.loads(pickle.dumps(registry.scorers.get("spacy_koref.CorefScorer.v1")("head")))
    assert scorer([example([PERSON], [[(1, 2), (4, 5)]])], unused=1)["coref_conll_f"] == 1
    with pytest.raises(ValueError, match="exact, head"):
        make_coref_scorer(match="partial")


def test_importing_the_scorer_does_not_import_scipy():
    code = "import sys, spacy_koref.coref.scoring; print('scipy.optimize' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
