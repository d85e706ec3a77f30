import pickle
import unicodedata

import pytest
import spacy
from spacy.tokens import DocBin

import spacy_koref


def test_like_num(korean):
    doc = korean("오늘 이 회사 사원 두 명이 사과 열 개와 삼십 년 된 책 1,200권을 샀다.")
    assert [token.text for token in doc if token.like_num] == ["두", "열", "삼십", "1,200"]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_particles_and_endings_are_stop_words(korean, form):
    doc = korean(unicodedata.normalize(form, "그 사람은 말을 듣고 집에서 웃었습니다"))
    assert [token.norm_ for token in doc if not token.is_stop] == ["사람", "말", "듣", "집", "웃"]


def test_stop_words_can_be_added_and_survive_pickling(monkeypatch):
    nlp = pickle.loads(pickle.dumps(spacy_koref.blank()))
    assert nlp.vocab["는"].is_stop and not nlp.vocab["말"].is_stop
    nlp = spacy_koref.blank()
    nlp.Defaults.stop_words.add("기린")
    try:
        assert nlp("기린이 온다")[0].is_stop
    finally:
        nlp.Defaults.stop_words.remove("기린")
    assert "는" not in spacy.util.get_lang_class("ko").Defaults.stop_words


def test_morph(korean):
    doc = korean("어머니께서 동생에게 책을 안 주셨어요.")
    stored = next(DocBin(docs=[doc]).get_docs(korean.vocab))
    assert {token.text: str(token.morph) for token in stored if token.morph} == {
        "께서": "Case=Nom|Polite=Elev",
        "에게": "Case=Dat",
        "을": "Case=Acc",
        "안": "Polarity=Neg",
        "셨": "Polite=Elev|Tense=Past",
        "어요": "Polite=Form",
    }


def test_explain_takes_no_meaning_from_another_language(korean):
    assert spacy.explain("JKS") == "subject particle"
    assert spacy.explain("NP_SBJ") == "noun phrase, as subject"
    assert spacy.explain("VV+EP") == "verb + prefinal ending"
    assert (spacy.explain("DT"), spacy_koref.explain("DT")) == ("determiner", "date")
    assert spacy_koref.explain("no such tag") is None


def test_every_label_of_the_bundle_is_explained(bundle):
    doc = bundle("김민준(Kim)은 어제 “헌 책을 안 샀다”고 했다.")
    terms = {*bundle.get_pipe("parser").labels, *bundle.get_pipe("ner").labels}
    terms |= {term for token in doc for term in (token.tag_, token.dep_, token.pos_)}
    assert [term for term in terms if not spacy_koref.explain(term)] == []


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("학생들이 음악을 듣고 있었습니다.", "학생 음악 듣다 있다"),
        ("지난겨울 날씨가 추워서 고생했어요", "지난겨울 날씨 춥다 고생하다"),
        ('"깨끗한 서울(Seoul)은 꿈이었다"고 했다.', "깨끗하다 서울 꿈 하다"),
        ("난 그걸 전혀 몰랐다 !", "나 그거 전혀 모르다 !"),
    ],
)
def test_dictionary_form(korean, text, wanted):
    doc = korean(text)
    assert [eojeol._.dictionary_form for eojeol in doc._.eojeols] == wanted.split()
    assert doc[:]._.dictionary_form == wanted


def test_a_user_word_makes_a_string_pattern_match_in_any_context():
    nlp = spacy_koref.blank()
    nlp.tokenizer.add_word("한빛나래")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "OG", "pattern": "한빛나래"}])
    for text in ("한빛나래도 왔다", "나는 한빛나래의 팬이다.", "그건 한빛나래입니다."):
        assert [entity.text for entity in nlp(text).ents] == ["한빛나래"]
