import numpy as np
import pytest
import torch
from spacy.tokens import Doc
from spacy.vectors import Vectors
from spacy.vocab import Vocab

from spacy_koref.encoders.character import build_character_encoder

LEARNED, PRETRAINED, SPELLING = slice(0, 4), slice(4, 6), slice(6, None)


@pytest.fixture
def vocab():
    vocab = Vocab()
    for number, word in enumerate(["oslo", "Bergen", "US", "us", "0000"], 1):
        vocab.set_vector(word, np.array([number, -number], dtype="f"))
    return vocab


def make_encoder(vocab, **settings):
    torch.manual_seed(0)
    settings = {"word_width": 4, "character_width": 6, "word_rows": 20, "dropout": 0, **settings}
    return build_character_encoder(**settings).initialize(X=[Doc(vocab, ["a"])])


def encode(model, vocab, text, is_train=False):
    return model([Doc(vocab, text.split())], is_train)[0][0]


def test_vectors_are_found_in_another_case_and_digits_are_zeros(vocab):
    rows = encode(make_encoder(vocab), vocab, "Oslo BERGEN US us 1996 2031 Narvik")
    assert rows[:, PRETRAINED][:, 0].tolist() == [1, 2, 3, 4, 5, 5, 0]
    np.testing.assert_allclose(rows[4], rows[5], atol=1e-6)


def test_floret_vectors():
    vocab, data = Vocab(), np.random.default_rng(0).normal(size=(50, 2)).astype("f")
    vocab.vectors = Vectors(strings=vocab.strings, data=data, mode="floret", minn=2, maxn=3)
    row = encode(make_encoder(vocab), vocab, "Narvik")[0]
    np.testing.assert_allclose(row[PRETRAINED], vocab["Narvik"].vector)


def test_spelling_is_where_each_direction_ends(vocab):
    model = make_encoder(vocab)
    spelling = model.shims[0].module.spelling
    letters = spelling.embeddings(torch.tensor([ord(letter) for letter in "Mars"]))
    ahead = spelling.reader.forwards[0](letters)[0][-1]
    behind = spelling.reader.backwards[0](letters.flip(0))[0][-1]
    row = encode(model, vocab, f"a Mars {'x' * 100_000}")[1]
    np.testing.assert_allclose(row[SPELLING], torch.cat([ahead, behind]).detach(), atol=1e-6)


def test_only_singletons_are_replaced_and_only_in_training(vocab):
    model, texts = make_encoder(vocab), ["once twice again again", "twice"]
    unknown = encode(model, vocab, "never")[0, LEARNED]
    encode(model, vocab, texts[1], is_train=True)
    epochs = np.array([encode(model, vocab, texts[0], is_train=True) for _ in range(200)])
    replaced = (epochs[:, :, LEARNED] == unknown).all(axis=2).mean(axis=0)
    assert 0.4 < replaced[0] < 0.6 and not replaced[1:].any()
    loaded = build_character_encoder(word_width=4, character_width=6, word_rows=20)
    for encoder in (model, loaded.from_bytes(model.to_bytes())):
        rows = encode(encoder, vocab, "once " * 20 + "never")
        assert (rows[:, LEARNED] == unknown).all(axis=1).tolist() == [False] * 20 + [True]


def test_a_full_table_says_so(vocab):
    with pytest.warns(UserWarning, match="more than 2 distinct words.*word_rows"):
        encode(make_encoder(vocab, word_rows=2), vocab, "a b c", is_train=True)


def test_ablations(vocab):
    assert encode(make_encoder(vocab), vocab, "a").shape == (1, 12)
    assert encode(make_encoder(vocab, pretrained=False), vocab, "a").shape == (1, 10)
    assert encode(make_encoder(vocab, characters=False), vocab, "a").shape == (1, 6)
    dropped = encode(make_encoder(vocab, dropout=0.5), vocab, "oslo " * 100, is_train=True)
    assert 0.4 < (dropped == 0).mean() < 0.6


def test_words_of_one_case_share_its_embedding(vocab):
    text = "Oslo Bergen oslo OSLO oSLo 1996 2004 -"
    cases = encode(make_encoder(vocab, case_width=3), vocab, text)[:, 12:].tolist()
    assert [cases.index(case) for case in cases] == [0, 0, 2, 3, 4, 5, 5, 7]
    assert encode(make_encoder(vocab, case_width=3, characters=False), vocab, "a").shape == (1, 6)


def test_missing_vectors_are_named(vocab):
    with pytest.raises(ValueError, match="found no word vectors"):
        make_encoder(Vocab())
    with pytest.raises(ValueError, match="trained with word vectors of width 2"):
        encode(make_encoder(vocab), Vocab(), "a")
