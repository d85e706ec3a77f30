"""The resolver takes what the mention tagger read, and only while that still holds."""

import gc

import pytest
from spacy.tokens import Span

from spacy_koref.encoders import handover
from spacy_koref.glue.model import get_shim

TEXT = "김민준은 부산에서 태어났다. 그는 의사다."  # the name is invented


@pytest.fixture
def readings(bundle):
    """One entry for each time that the resolver reads a text itself."""
    calls, finder = [], get_shim(bundle.get_pipe("coref").model).module.finder
    with finder.register_forward_hook(lambda *_: calls.append(1)):
        yield calls


@pytest.mark.parametrize("most_tokens", [5, 1000])
def test_a_doc_of_any_length_is_read_once(bundle, readings, most_tokens, monkeypatch):
    monkeypatch.setattr(handover, "_MOST_TOKENS", most_tokens)
    assert bundle(TEXT)._.coref_clusters and not readings


@pytest.mark.parametrize(
    "change",
    [
        lambda doc: doc.set_ents([Span(doc, 2, 3, "OG")]),
        lambda doc: setattr(doc, "tensor", doc.tensor / 2),
        lambda doc: doc.spans.update(mentions=[doc[2:4]]),
    ],
)
def test_a_doc_that_changed_in_between_is_read_again(bundle, readings, change):
    doc = bundle(TEXT, disable=["coref", "amr"])
    change(doc)
    bundle.get_pipe("coref")(doc)
    assert len(readings) == 1


def test_what_no_resolver_takes_is_not_kept_for_good(bundle, monkeypatch):
    monkeypatch.setattr(handover, "_MOST_TOKENS", 5)
    docs = [bundle(text, disable=["coref", "amr"]) for text in (TEXT, TEXT * 2)]
    assert [len(states.tokens) for states in handover._left.values()] == [len(docs[1])]
    del docs
    gc.collect()
    assert not handover._left
