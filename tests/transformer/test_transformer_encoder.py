import pickle
import shutil
import unicodedata

import numpy as np
import pytest
import spacy
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

import spacy_koref
from spacy_koref.corpora import FORMATS
from spacy_koref.encoders import transformer_base, transformer_pieces
from spacy_koref.encoders.transformer import build_transformer_encoder
from spacy_koref.encoders.transformer_layers import SEPARABLE_MODELS
from spacy_koref.glue import shim
from spacy_koref.glue.model import get_shim

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SMALL = {"width": 32, "overlap": 8, "dropout": 0.0, "precision": "float32"}
TEXTS = ["그는 부산에서 태어났다.\n\n그녀는 의사다.", "서울", "", " \n", "그는 의사다. " * 30]


@pytest.fixture(scope="module")
def docs(korean):
    return [korean(text) for text in TEXTS]


def make(name, docs=None, **options):
    encoder = build_transformer_encoder(name, **SMALL | options)
    encoder.initialize(X=docs)
    return encoder


def step(encoder, docs):
    vectors, backprop = encoder.begin_update(docs)
    backprop([np.sin(array * 9 + 1) for array in vectors])
    encoder.finish_update(Adam(0.01, use_averages=False))


def weights(encoder):
    return {name: tensor.clone() for name, tensor in get_shim(encoder).module.named_parameters()}


def assert_same(ours, theirs, tolerance=0.0):
    for a, b in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(a, b, atol=tolerance, rtol=0)


def pipeline(name, factory, **options):
    nlp = spacy_koref.blank()
    architecture = {"koref_ner": "LSTMCRF", "koref_parser": "BiaffineParser"}[factory]
    encoder = {"@architectures": "spacy_koref.TransformerEncoder.v1", "name": name}
    model = {"@architectures": f"spacy_koref.{architecture}.v1", "width": 32, "dropout": 0.0}
    model |= {"precision": "float32", "tok2vec": encoder | SMALL | options}
    nlp.add_pipe(factory, config={"model": model})
    return nlp


def overfit(nlp, format, path, metric):
    fix_random_seed(0)
    golds = list(FORMATS[format](path, nlp.vocab))[:4]
    examples = [Example(nlp.make_doc(gold.text), gold) for gold in golds]
    nlp.initialize(lambda: examples)
    assert nlp.evaluate(examples)[metric] < 0.5
    optimizer = Adam(0.01)
    for _ in range(60):
        nlp.update(examples, sgd=optimizer)
    assert nlp.evaluate(examples)[metric] == 1
    return examples


@pytest.mark.parametrize("trained_layers", [0, 1, None])
@pytest.mark.parametrize("family", [*SEPARABLE_MODELS, "mpnet"])
def test_layers_give_the_models_own_hidden_states(save_tiny, family, trained_layers, docs):
    from transformers import AutoModel

    name = save_tiny(family)
    module = get_shim(make(name, layers=[0, 1, 2], trained_layers=trained_layers)).module
    windows, reference = module.reader(docs[:2]).windows, AutoModel.from_pretrained(name)
    with torch.no_grad():
        alone = [reference(torch.tensor(ids)[None], output_hidden_states=True) for ids in windows]
        wanted = torch.cat([torch.stack(out.hidden_states[:3], dim=2)[0] for out in alone])
        torch.testing.assert_close(module.transformer(windows), wanted, atol=0.01, rtol=0)


def test_morphemes_that_share_a_piece_differ(tiny, korean):
    encoder, doc = make(tiny), korean("그는 의사다.")
    assert get_shim(encoder).module.reader([doc]).rows[:2].tolist() == [1, 1]
    twins = Doc(korean.vocab, words=["☃", "☃"], spaces=[False, False])  # one [UNK]
    for vectors in encoder.predict([doc, twins]):
        assert np.abs(vectors[0] - vectors[1]).max() > 0.05


def test_every_piece_reaches_its_token_from_inside_a_window(tiny, korean):
    reader = get_shim(make(tiny, window=500)).module.reader

    @settings(max_examples=40)
    @given(
        st.lists(st.tuples(st.sampled_from(["a", "ab.", "서울."]), st.integers(1, 90)), min_size=1)
    )
    def check(parts):
        words = [part * count for part, count in parts]
        pieces = reader([Doc(korean.vocab, words=words)] * 2)
        assert max(map(len, pieces.windows)) <= 64
        ids = np.concatenate(pieces.windows)[pieces.rows]
        spelt = [reader.tokenizer.id_to_token(number).removeprefix("##") for number in ids]
        assert spelt == list("".join(words * 2))
        assert pieces.counts.tolist() == list(map(len, words * 2))
        room = np.concatenate([np.minimum(r := np.arange(len(w)), r[::-1]) for w in pieces.windows])
        assert (room[pieces.rows][8 : len(ids) // 2 - 8] > 8).all()

    check()


def test_odd_text_is_read_as_its_normal_form(tiny, korean):
    reader = get_shim(make(tiny)).module.reader
    plain = reader([korean("그녀는 부산 [SEP]")])
    odd = reader([korean(unicodedata.normalize("NFD", "그녀는 부\u200b산 [SEP]"))])
    assert odd.windows[0].tolist() == plain.windows[0].tolist()
    assert odd.rows.tolist() == plain.rows.tolist()
    assert plain.windows[0].tolist().count(reader.closing[0]) == 1


def test_a_batch_equals_single_calls(tiny, docs):
    encoder = make(tiny, docs)
    together = encoder.predict(docs)
    assert [array.shape for array in together] == [(len(doc), 32) for doc in docs]
    assert_same(together, [encoder.predict([doc])[0] for doc in docs], 1e-4)


@pytest.mark.parametrize(
    ("options", "moving"),
    [
        ({"trained_layers": 0}, set()),
        ({"trained_layers": 1}, {"layer.2"}),
        ({"trained_layers": 1, "layers": [2]}, {"layer.1"}),
        ({}, {"layer.0", "layer.1", "layer.2"}),
        ({"train_embeddings": True}, {"word_embeddings", "layer.0", "layer.1", "layer.2"}),
    ],
)
def test_only_the_chosen_layers_learn_and_at_their_own_rate(tiny, docs, options, moving):
    encoder = make(tiny, docs, learn_rate_scale=0.1, **options)
    before = weights(encoder)
    step(encoder, docs)
    moves = {
        name: (now - before[name]).abs().max().item() for name, now in weights(encoder).items()
    }
    # Adam's first step is as long as its rate.
    assert moves["output.weight"] == pytest.approx(0.01, rel=0.05)
    for part in ("word_embeddings", "layer.0", "layer.1", "layer.2"):
        largest = max((move for name, move in moves.items() if part in name), default=0)
        assert largest == pytest.approx(0.001 * (part in moving), rel=0.05)


@pytest.mark.parametrize("precision", ["float32", "auto"])
def test_frozen_layers_run_once_and_the_cache_changes_nothing(tiny, docs, precision, monkeypatch):
    monkeypatch.setattr(shim, "_has_fast_bfloat16", lambda: False)

    def train(megabytes):
        fix_random_seed(0)
        settings = {"trained_layers": 1, "cache_megabytes": megabytes, "precision": precision}
        encoder = make(tiny, docs, layers=[1, 3], **settings)
        layers, calls = get_shim(encoder).module.transformer, []
        encoder.predict(docs)
        assert not layers.cache.states  # a pipeline that only predicts keeps nothing
        step(encoder, docs)
        layers.model.encoder.layer[0].output.LayerNorm.register_forward_hook(
            lambda *_: calls.append(1)
        )
        step(encoder, docs)
        return encoder.predict(docs), len(calls)

    (cached, cached_calls), (uncached, uncached_calls) = train(1), train(0)
    assert cached_calls == 0 < uncached_calls
    assert_same(cached, uncached)


@pytest.mark.parametrize("fast", [True, False])
def test_a_cpu_uses_bfloat16_where_it_is_fast(tiny, docs, fast, monkeypatch):
    monkeypatch.setattr(shim, "_has_fast_bfloat16", lambda: fast)
    encoder, types = make(tiny, docs, precision="auto", trained_layers=1), set()
    wide = get_shim(encoder).module.transformer.model.encoder.layer[2].intermediate
    wide.intermediate_act_fn.register_forward_pre_hook(lambda _, x: types.add(x[0].dtype))
    step(encoder, docs)
    assert types == {torch.bfloat16 if fast else torch.float32}
    assert all(a.dtype == np.float32 and np.isfinite(a).all() for a in encoder.predict(docs))


@pytest.mark.parametrize("supported", [True, False])
def test_a_gpu_is_asked_whether_it_has_bfloat16(tiny, supported, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: supported)
    assert get_shim(build_transformer_encoder(tiny))._gains_from_bfloat16("cuda") == supported


def test_a_whole_pipeline_loads_without_its_base(tiny, repository, tmp_path):
    shutil.copytree(tiny, tmp_path / "base")
    nlp = pipeline(str(tmp_path / "base"), "koref_parser")
    examples = overfit(nlp, "klue-dp", repository / "assets/samples/klue-dp/train.tsv", "dep_las")
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "base")
    loaded = spacy.load(tmp_path / "saved")
    assert loaded.evaluate(examples)["dep_las"] == 1
    assert pickle.loads(pickle.dumps(loaded)).evaluate(examples)["dep_las"] == 1
    heads = [[token.head.i for token in doc] for doc in loaded.pipe(TEXTS, n_process=2)]
    assert heads == [[token.head.i for token in nlp(text)] for text in TEXTS]


def test_trained_weights_load_over_their_own_base_only(tiny, save_tiny, docs):
    options = SMALL | {"trained_layers": 1, "save_base": False}
    encoder = make(tiny, docs, **options)
    step(encoder, docs)
    saved = encoder.to_bytes()
    assert b"layer.2." in saved and b"layer.1." not in saved and b"word_embeddings" not in saved
    loaded = build_transformer_encoder(tiny, **options).from_bytes(saved)
    assert_same(loaded.predict(docs), encoder.predict(docs))
    with pytest.raises(ValueError, match="not the base model"):
        build_transformer_encoder(save_tiny(seed=1), **options).from_bytes(saved)


def test_a_real_model_learns_and_is_loaded_by_name(repository, tmp_path):
    pytest.importorskip("spacy_transformers")
    nlp = pipeline(MINILM, "koref_ner", layers=[1, 2], trained_layers=0, save_base=False)
    examples = overfit(nlp, "klue-ner", repository / "assets/samples/klue-ner/train.tsv", "ents_f")
    nlp.to_disk(tmp_path)
    assert (tmp_path / "koref_ner/model").stat().st_size < 2_000_000
    assert spacy.load(tmp_path).evaluate(examples)["ents_f"] == 1


def test_spacy_transformers_own_encoder_fits_too(deep, repository):
    nlp = spacy_koref.blank()
    encoder = {
        "@architectures": "spacy-transformers.Tok2VecTransformer.v3",
        "name": deep,
        "get_spans": {"@span_getters": "spacy-transformers.sent_spans.v1"},
        "tokenizer_config": {},
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    model = {"@architectures": "spacy_koref.LSTMCRF.v1", "width": 16, "tok2vec": encoder}
    nlp.add_pipe("koref_ner", config={"model": model})
    gold = next(FORMATS["klue-ner"](repository / "assets/samples/klue-ner/train.tsv", nlp.vocab))
    examples = [Example(nlp.make_doc(gold.text), gold)]
    nlp.initialize(lambda: examples)
    losses = [nlp.update(examples, sgd=Adam(0.01))["koref_ner"] for _ in range(5)]
    assert losses[-1] < losses[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layers": [4]}, "does not fit a model of 3 layers"),
        ({"layers": []}, "does not fit"),
        ({"overlap": 30}, "no room"),
        ({"trained_layers": -1}, "negative"),
        ({"trained_layers": 1, "train_embeddings": True}, "every layer"),
    ],
)
def test_bad_settings_are_explained(tiny, options, message):
    with pytest.raises(ValueError, match=message):
        make(tiny, **options)


def test_what_is_missing_is_named(tiny, tmp_path, docs, monkeypatch):
    with pytest.raises(OSError, match="Cannot load the transformer"):
        make(str(tmp_path))
    with pytest.raises(shim.NotTrainedError):
        build_transformer_encoder(tiny).predict(docs)
    monkeypatch.setattr(transformer_base, "find_spec", lambda name: None)
    with pytest.raises(ImportError, match=r"spacy_koref\[transformers\]"):
        build_transformer_encoder(tiny)


def test_a_long_doc_is_encoded_in_blocks_that_change_nothing(tiny, docs, monkeypatch):
    encoder = make(tiny, docs, trained_layers=0, width=None)
    whole = encoder.predict(docs)
    assert whole[0].shape[1] == encoder.get_dim("nO") == 16 + 96
    monkeypatch.setattr(transformer_pieces, "_BLOCK_TOKENS", 7)
    assert_same(encoder.predict(docs), whole, 0.01)


def test_training_without_padding_gives_the_models_own_states_and_gradients(tiny, docs):
    module = get_shim(make(tiny, docs[:1], trained_layers=1)).module
    layers, windows = module.transformer.train(), module.reader([docs[0], docs[4]]).windows
    layers.model.eval()  # no dropout
    weights = [weight for weight in layers.parameters() if weight.requires_grad]
    unpadded, padded = layers(windows), layers.eval()(windows)
    torch.testing.assert_close(unpadded, padded, atol=1e-4, rtol=0)
    gradients = [torch.autograd.grad(each.sin().sum(), weights) for each in (unpadded, padded)]
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)
