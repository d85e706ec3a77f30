import unicodedata
from zlib import crc32

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed
from spacy.vocab import Vocab
from thinc.api import Adam

import spacy_koref
from spacy_koref.encoders.features import extract_features
from spacy_koref.glue.model import get_shim
from spacy_koref.ner.patterns import pattern_hashes

SENTENCES = ["김민준은 부산에서 태어났다.", "서울", "그는 2021년 3월에 한빛은행을 떠났다."]


def hashes(*docs):
    return pattern_hashes(extract_features(list(docs)))


def test_a_sentence_has_the_same_patterns_wherever_it_stands():
    nlp = spacy_koref.blank()
    alone = np.concatenate([hashes(nlp(text)) for text in SENTENCES])
    assert (hashes(*nlp.pipe(SENTENCES)) == alone).all()
    joined = Doc.from_docs(list(nlp.pipe(SENTENCES)))
    assert (hashes(joined) == alone).all()


def test_a_doc_that_changed_is_not_answered_from_memory():
    doc = spacy_koref.blank()(SENTENCES[0])
    before = hashes(doc)
    doc[0].tag_ = "NNG"
    retagged = hashes(doc)
    doc[2].is_sent_start = True
    assert (before != retagged).any() and (retagged != hashes(doc)).any()


def test_decomposed_hangul_has_the_same_patterns():
    nlp = spacy_koref.blank()
    decomposed = unicodedata.normalize("NFD", SENTENCES[2])
    assert (hashes(nlp(decomposed)) == hashes(nlp(SENTENCES[2]))).all()


def test_patterns_read_two_words_to_each_side():
    nlp = spacy.blank("en")
    changed = hashes(nlp("a b c d e f g")) != hashes(nlp("a b c x e f g"))
    assert changed.any(axis=1).tolist() == [False, True, True, True, True, True, False]


def test_the_hashes_stay_those_that_saved_weights_know():
    doc = Doc(
        Vocab(),
        words=["김민준", "은", "부산", "에서", "3", "년", "살", "았", "다"],
        spaces=[False, True, False, True, False, True, False, False, False],
        tags=["NNP", "JX", "NNP", "JKB", "SN", "NNB", "VV", "EP", "EF"],
    )
    assert crc32(hashes(doc).astype("<u4").tobytes()) == 2688842552


def test_the_patterns_learn_to_tag_without_the_encoder():
    fix_random_seed(0)
    nlp = spacy.blank("en")
    encoder = {"@architectures": "spacy_koref.CharacterEncoder.v1", "pretrained": False}
    model = {"@architectures": "spacy_koref.LSTMCRF.v1", "tok2vec": encoder, "pattern_rows": 997}
    tagger = nlp.add_pipe("koref_ner", config={"model": model | {"width": 16}})
    gold = {"entities": [(0, 7, "PS"), (13, 17, "LC")]}
    examples = [Example.from_dict(nlp.make_doc("Ann Lee left Oslo"), gold)]
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.01)
    for _ in range(20):
        nlp.update(examples, sgd=optimizer)
    for weights in get_shim(tagger.model).module.output.parameters():
        weights.data.zero_()
    found = [(entity.text, entity.label_) for entity in nlp("Ann Lee left Oslo").ents]
    assert found == [("Ann Lee", "PS"), ("Oslo", "LC")]


def test_a_negative_size_is_refused():
    model = {"@architectures": "spacy_koref.LSTMCRF.v1", "pattern_rows": -1}
    with pytest.raises(ValueError, match="pattern_rows is 0 for no patterns"):
        spacy.blank("en").add_pipe("koref_ner", config={"model": model})
