import unicodedata

import pytest
import spacy

WHOLE = "어제 김도현 부장이 2019년 계약서를 검토했다. 그는 부산에 갔다."


@pytest.fixture(scope="module")
def wrapped(bundle):
    """The bundle, over a tokenizer that joins lines."""
    settings = {"@tokenizers": "spacy_koref.KiwiTokenizer.v1", "join_lines": True}
    tokenizer = spacy.blank("ko", vocab=bundle.vocab, config={"nlp": {"tokenizer": settings}})
    return lambda text: bundle(tokenizer(text))


def analysis(doc):
    return [(t.norm_, t.tag_, t.dep_, t.ent_type_, t.is_sent_start) for t in doc if not t.is_space]


@pytest.mark.parametrize("before", ["김도", "부장", "20", "2019", "계약", "검토", "검토했다", "부"])
@pytest.mark.parametrize(("line_end", "form"), [("\n", "NFC"), ("\r\n", "NFD")])
def test_a_wrapped_word_is_read_as_whole(wrapped, before, line_end, form):
    text = unicodedata.normalize(form, WHOLE.replace(before, before + line_end, 1))
    doc = wrapped(text)
    assert doc.text == text
    assert analysis(doc) == analysis(wrapped(WHOLE))
    assert len(doc._.eojeols) == len(WHOLE.split())


def test_a_break_between_words_is_a_space_and_a_blank_line_ends_a_sentence(wrapped):
    doc = wrapped("회의 결과\n\n김도현\n은 어제\n부산에 갔다.")
    assert [eojeol.text for eojeol in doc._.eojeols][2:5] == ["김도현\n은", "어제", "부산에"]
    assert len(list(doc.sents)) == 2
    assert doc.ents[0].text == "김도현"
