import json
import pickle
import re
from itertools import pairwise, permutations
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.cli.train import train
from spacy.language import Language
from spacy.tokens import DocBin
from spacy.training import Example

import spacy_koref
import spacy_koref.mentions.rules  # noqa: F401
from spacy_koref.annotation import get_clusters, set_clusters, set_scope
from spacy_koref.coref.svm import component as mention_pair
from spacy_koref.coref.svm.features import FEATURES, MentionPairs
from spacy_koref.glue.shim import NotTrainedError

ROOT = Path(__file__).parents[3]
NAMES = ["이도현", "박수아", "한지원", "최민호"]
PLACES = ["부산", "대구", "광주"]


@Language.component("flat_parser")
def flat_parser(doc):
    """Hangs every word on its sentence's last token."""
    arcs = []
    for sentence in doc.sents:
        for token, following in pairwise(sentence):
            if token.tag_[0] == following.tag_[0] == "N" and not token.whitespace_:
                arcs.append((1, "compound"))
            else:
                arcs.append((sentence.end - 1 - token.i, "NP_SBJ"))
        arcs.append((0, "ROOT"))
    rows = [(offset, doc.vocab.strings.add(label)) for offset, label in arcs]
    return doc.from_array(["HEAD", "DEP"], np.array(rows, np.uint64)) if rows else doc


def story(name, other, place):
    return f"{name}도 {place}에 갔다. 그는 {other}도 만났다. {other}도 웃었다."


def gold_doc(nlp, name, other, place):
    doc = nlp.make_doc(story(name, other, place))
    chains = [re.finditer(pattern, doc.text) for pattern in (f"{name}|그", other)]
    set_clusters(doc, [[doc.char_span(*found.span()) for found in chain] for chain in chains])
    return doc


def make_nlp(**config):
    nlp = spacy_koref.blank()
    nlp.add_pipe("flat_parser", "parser")
    nlp.add_pipe("koref_rule_mentions", "mentions")
    nlp.add_pipe("koref_mention_pair", "coref", config=config)
    return nlp


def analysed(nlp, text):
    return nlp(text, disable=["coref"])


def chains(doc):
    return [[mention.text for mention in chain] for chain in get_clusters(doc)]


@pytest.fixture(scope="module")
def golds():
    nlp = make_nlp()
    return [gold_doc(nlp, *pair, place) for pair in permutations(NAMES, 2) for place in PLACES]


@pytest.fixture(scope="module")
def nlp(golds):
    nlp = make_nlp()
    examples = [Example(analysed(nlp, gold.text), gold) for gold in golds]
    nlp.get_pipe("coref").initialize(lambda: examples, cost=1.0)
    return nlp


TEXT = story("최민호", "한지원", "인천")
CHAINS = [["최민호", "그"], ["한지원", "한지원"]]


def test_it_learns_the_gold_chains_and_drops_singletons(nlp, golds):
    assert [chains(nlp(gold.text)) for gold in golds] == list(map(chains, golds))
    doc = nlp(TEXT)
    assert chains(doc) == chains(nlp(doc)) == CHAINS
    assert all(0.5 < score <= 1 for score in doc.spans["coref_clusters_1"].attrs["scores"])


def test_singletons_on_request(nlp, monkeypatch):
    monkeypatch.setattr(nlp.get_pipe("coref"), "singletons", True)
    assert chains(nlp(TEXT)) == [CHAINS[0], ["인천"], CHAINS[1]]


def test_the_threshold_decides_and_linked_pairs_merge(nlp, monkeypatch):
    monkeypatch.setattr(nlp.get_pipe("coref"), "threshold", 1.0)
    assert chains(nlp(TEXT)) == []
    monkeypatch.setattr(nlp.get_pipe("coref"), "threshold", 0.0)
    assert chains(nlp(TEXT)) == [["최민호", "인천", "그", "한지원", "한지원"]]


def test_a_batch_equals_single_calls_whatever_the_docs(nlp):
    found = [chains(doc) for doc in nlp.pipe(["", TEXT, "비", "왔다."])]
    assert found == [[], CHAINS, [], []]


def test_pairs_are_scored_alike_in_blocks(nlp, monkeypatch):
    monkeypatch.setattr(mention_pair, "_PAIRS_AT_ONCE", 3)
    assert chains(nlp(TEXT)) == CHAINS


def mention_pairs(nlp, text):
    doc = analysed(nlp, text)
    return MentionPairs(doc, [(span.start, span.end) for span in doc.spans["mentions"]])


def test_a_long_doc_has_few_pairs_a_mention_but_reaches_a_distant_name(nlp):
    mentions = mention_pairs(nlp, "이도현도 왔다. " + "비가 온다. " * 200 + "이도현도 갔다.")
    pairs = mentions.select(5).tolist()
    assert len(pairs) == len(set(map(tuple, pairs))) <= 202 * 8
    assert [201, 0] in pairs


def test_feature_values(nlp):
    mentions = mention_pairs(nlp, "서울대학교는 크다. 비가 온다. 서울대는 멀다.")
    rows = mentions.features(np.array([[2, 0], [1, 0]]))
    assert (rows < list(FEATURES.values())).all()
    values = dict(zip(FEATURES, rows.T.tolist()))
    assert values["sentence_distance"] == [2, 1]
    assert values["containment"] == values["same_particle"] == [1, 0]
    assert values["same_text"] == [0, 0]


def test_every_feature_is_documented():
    page = (ROOT / "docs" / "mention-pair.md").read_text(encoding="utf8")
    names = {re.sub("^(antecedent|anaphor)_", "", name) for name in FEATURES}
    assert len(names) >= 26
    assert [name for name in names if f"`{name}`" not in page] == []


@pytest.mark.parametrize("scope, pairs", [("all", 15), ("people", 14)])
def test_two_unmarked_mentions_are_no_example_in_a_partial_corpus(nlp, monkeypatch, scope, pairs):
    gold = gold_doc(nlp, "이도현", "박수아", "부산에서 부산")
    set_scope(gold, scope)
    seen = []
    monkeypatch.setattr(mention_pair, "fit_svm", lambda _, answers, **__: seen.extend(answers))
    make_nlp().get_pipe("coref").initialize(lambda: [Example(analysed(nlp, gold.text), gold)])
    assert (len(seen), sum(seen)) == (pairs, 2)


def test_it_saves_as_plain_numbers(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    assert json.loads((tmp_path / "coref" / "svm.json").read_text())["format"] == 1
    for copy in (spacy.load(tmp_path), make_nlp().from_bytes(nlp.to_bytes())):
        assert np.array_equal(copy.get_pipe("coref").svm.weights, nlp.get_pipe("coref").svm.weights)
        assert chains(copy(TEXT)) == CHAINS


def test_it_can_be_sent_to_another_process(nlp):
    mentions, coref = pickle.loads(pickle.dumps([nlp.get_pipe(n) for n in ("mentions", "coref")]))
    assert chains(coref(mentions(flat_parser(nlp.make_doc(TEXT))))) == CHAINS


@pytest.mark.parametrize(
    "old, new, message",
    [
        (b'"format": 1', b'"format": 2', "newer"),
        (b"same_head", b"same_tail", "other features"),
        (b"{", b"", "Cannot read"),
    ],
)
def test_weights_that_do_not_fit_are_refused(nlp, old, new, message):
    data = nlp.get_pipe("coref").to_bytes().replace(old, new)
    with pytest.raises(ValueError, match=message):
        make_nlp().get_pipe("coref").from_bytes(data)


def test_misuse_is_explained(nlp):
    with pytest.raises(NotTrainedError, match="not trained"):
        make_nlp()(TEXT)
    with pytest.raises(ValueError, match="needs training data"):
        make_nlp().initialize()
    for cause, left_out in (("needs a parse", ["parser"]), ("Run a mention component", [])):
        with pytest.warns(UserWarning, match=cause):
            doc = nlp(TEXT, disable=[*left_out, "mentions"])
        with pytest.raises(ValueError, match=cause):
            get_clusters(doc)
    for setting in ({"threshold": 2.0}, {"window": 0}):
        with pytest.raises(ValueError, match=next(iter(setting))):
            make_nlp(**setting)


@pytest.mark.parametrize("key", ["mentions", "gold_mentions"])
def test_the_config_trains_with_spacy_train(golds, tmp_path, key):
    base = spacy_koref.blank()
    for name in ("tok2vec", "parser", "ner"):
        base.add_pipe("flat_parser", name)
    base.to_disk(tmp_path / "base")
    DocBin(docs=golds).to_disk(tmp_path / "gold.spacy")
    overrides = {f"paths.{part}": str(tmp_path / "gold.spacy") for part in ("train", "dev")}
    overrides |= {"paths.base": str(tmp_path / "base"), "components.coref.mentions_key": key}
    overrides["initialize.components.coref.cost"] = 1.0
    train(ROOT / "configs" / "mention_pair.cfg", tmp_path / "out", overrides=overrides)
    trained = spacy.load(tmp_path / "out" / "model-best")
    assert trained.meta["performance"]["coref_conll_f"] > 0.9
    assert trained.get_pipe("coref").svm is not None
