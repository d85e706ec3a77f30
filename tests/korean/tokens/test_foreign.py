import warnings

import pytest
import spacy
from spacy.tokens import Doc

TEXT = "박서연은 서울에 산다 ."


def test_a_doc_of_another_tokenizer_gets_a_warning(bundle):
    english_tags = ["NN", "IN", "VB", "."]
    for doc in (
        Doc(bundle.vocab, words=TEXT.split()),
        Doc(bundle.vocab, words=TEXT.split(), tags=english_tags),
        spacy.blank("xx")(TEXT),
    ):
        with pytest.warns(UserWarning, match="made by another tokenizer"):
            bundle(doc, disable=["parser", "mentions", "coref", "amr"])


@pytest.mark.parametrize(
    "text", [TEXT, "", " \n", "\u200b", "Hello world", "漢字", "😀", "ㅋㅋ", "مرحبا"]
)
def test_our_own_docs_get_none(text, bundle):
    with warnings.catch_warnings():
        warnings.filterwarnings("error", ".*another tokenizer")
        assert bundle(text, disable=["amr"]).text == text
