import pickle
import unicodedata

import pytest
import spacy
import srsly
from hypothesis import given
from hypothesis import strategies as st

import spacy_koref

FRAGMENTS = ["김민준", "은", "봤다", ". ", " ", "\n", "\r\n", "\t", "\u200b", "\ufeff", "\u0301"]
FRAGMENTS += ["\u1100", "\u1161", "\u11ab", "2001. 9. 11.", "😀", "\x00", "\u3000", "\x1c", "a+b"]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=4), max_size=12).map("".join)


def analysis(doc):
    return [(t.norm_, t.tag_, t.lemma_, t.is_sent_start) for t in doc]


def test_surface_morphemes(korean):
    doc = korean("그는 눈물을 흘렸다. 난 의사다.")
    assert [(t.text, t.tag_, t.lemma_, t.pos_) for t in doc[4:6]] == [
        ("흘렸", "VV+EP", "흘리+었", "VERB"),
        ("다", "EF", "다", "PART"),
    ]
    assert [s.text for s in doc.sents] == ["그는 눈물을 흘렸다.", "난 의사다."]
    assert [e.text for e in doc._.eojeols] == doc.text.split()


@given(texts)
def test_any_text_comes_back_and_no_token_spans_two_eojeols(korean, text):
    doc = korean(text)
    assert doc.text == text
    assert all(token.tag_ for token in doc)
    assert all(len(token.text.split()) == 1 or token.pos_ == "SPACE" for token in doc)


def test_decomposed_text_is_analysed_as_composed(korean):
    text = "박서연은 서울에 산다.\n그녀는 의사였다."
    assert analysis(korean(unicodedata.normalize("NFD", text))) == analysis(korean(text))


def test_zero_width_characters_do_not_spoil_their_neighbours(korean):
    assert analysis(korean("서\u200b울에\u200b 산다.")) == analysis(korean("서울에 산다."))


def test_a_lone_surrogate_is_named(korean):
    with pytest.raises(ValueError, match="Character 2 is a lone surrogate"):
        korean("서울\udc80")


@pytest.mark.parametrize(("split_lines", "count"), [(True, 2), (False, 1)])
def test_line_breaks(split_lines, count):
    tokenizer = {"@tokenizers": "spacy_koref.KiwiTokenizer.v1", "split_lines": split_lines}
    nlp = spacy.blank("ko", config={"nlp": {"tokenizer": tokenizer}})
    assert len(list(nlp("나는 어제 학교에\n갔다.").sents)) == count


def test_user_words_are_saved_and_stay_with_their_pipeline(korean, tmp_path):
    nlp, text = spacy_koref.blank(), "바람의나라는 재미있다."
    nlp.tokenizer.add_word("바람의나라는", "NNP", score=20)
    nlp.to_disk(tmp_path)
    for copy in (nlp, spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert (copy(text)[0].text, copy(text)[0].tag_) == ("바람의나라는", "NNP")
    assert korean(text)[0].text != "바람의나라는"


@pytest.mark.parametrize(("form", "tag"), [("두 낱말", "NNP"), ("", "NNP"), ("낱말", "NOUN")])
def test_a_bad_user_word_is_refused(form, tag):
    with pytest.raises(ValueError, match="A user word"):
        spacy_koref.blank().tokenizer.add_word(form, tag)


def test_another_version_is_reported():
    tokenizer = spacy_koref.blank().tokenizer
    saved = srsly.json_loads(tokenizer.to_bytes())
    with pytest.warns(UserWarning, match="trained with Kiwi 0.1,"):
        tokenizer.from_bytes(srsly.json_dumps({**saved, "kiwi": "0.1"}))
    with pytest.raises(ValueError, match="newer spacy_koref"):
        tokenizer.from_bytes(srsly.json_dumps({**saved, "format": 99}))


def test_nouns_are_split_where_a_name_ends_inside_them(korean):
    doc = korean("한미 회담에서 북측은 박모 씨의 이모와 크록토스의 책을 보았다.")
    assert (
        " ".join(t.text for t in doc[:17])
        == "한 미 회담 에서 북 측 은 박 모 씨 의 이모 와 크록토스 의 책 을"
    )
