"""The bundled large pipeline, as far as it goes without its transformer.

tests/projects/test_korean.py builds a large pipeline on a tiny transformer, and runs that.
"""

from pathlib import Path

import pytest

import spacy_koref
from spacy_koref.cli import main
from spacy_koref.encoders import transformer_base

FOLDER = Path(spacy_koref.__file__).parent / "pretrained/large"


def test_it_is_small():
    assert 10e6 < sum(path.stat().st_size for path in FOLDER.rglob("*")) < 25e6


def test_its_tasks_load_on_the_bundled_default(bundle):
    nlp = spacy_koref.load(size="large", exclude=["tok2vec"])
    assert nlp.pipe_names == bundle.pipe_names[1:]
    assert nlp.get_pipe("ner").labels == bundle.get_pipe("ner").labels


def test_another_transformer_is_refused(deep):
    with pytest.raises(ValueError, match="not the base model that they were trained on"):
        spacy_koref.load(size="large", base=deep)


def test_with_no_network_and_no_cache_the_error_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(OSError, match="xlm-roberta-base.*With no network, copy its folder"):
        spacy_koref.load(size="large")


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setattr(transformer_base, "find_spec", lambda name: None)
    with pytest.raises(ImportError, match=r"pip install 'spacy_koref\[transformers\]'"):
        spacy_koref.load(size="large")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": "huge"}, "'default' or 'large', not 'huge'"),
        ({"base": "."}, "pass size='large'"),
        ({"size": "large", "base": "nowhere"}, "nowhere is not a transformer's folder"),
    ],
)
def test_wrong_options(options, cause):
    with pytest.raises(ValueError, match=cause):
        spacy_koref.load(**options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--size", "large", "--pipeline", "mine"], "does not go with --pipeline"),
        (["--base", "."], "--base needs --size large"),
    ],
)
def test_wrong_flags(options, cause, capsys):
    assert main(["analyze", "서울", *options]) == 2
    assert cause in capsys.readouterr().err
