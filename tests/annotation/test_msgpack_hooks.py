from fractions import Fraction

import catalogue
import pytest
import spacy
import srsly
from spacy.tokens import Doc

from spacy_koref.annotation import get_clusters, set_clusters


@pytest.fixture
def own_registry(monkeypatch):
    monkeypatch.setattr(catalogue, "REGISTRY", dict(catalogue.REGISTRY))


def test_chains_are_saved_and_loaded_without_a_search_of_entry_points(monkeypatch):
    doc = spacy.blank("en")("Ann said she knew")
    set_clusters(doc, [[doc[0:1], doc[2:3]]])
    Doc(doc.vocab).from_bytes(doc.to_bytes())
    monkeypatch.delattr(catalogue, "AVAILABLE_ENTRY_POINTS")
    loaded = Doc(doc.vocab).from_bytes(doc.to_bytes())
    assert [[span.text for span in chain] for chain in get_clusters(loaded)] == [["Ann", "she"]]


@pytest.mark.parametrize("registry", [srsly.msgpack_encoders, srsly.msgpack_decoders])
def test_the_hooks_are_those_that_catalogue_finds(registry, own_registry):
    assert list(registry.get_all().items()) == list(catalogue.Registry.get_all(registry).items())
    registry.register("another", func=print)
    assert list(registry.get_all().items()) == list(catalogue.Registry.get_all(registry).items())


def test_a_hook_that_is_added_or_replaced_later_is_used(own_registry):
    with pytest.raises(TypeError):
        srsly.msgpack_dumps(Fraction(1, 2))
    for convert, expected in [(str, "1/2"), (float, 0.5)]:
        srsly.msgpack_encoders.register("fraction", func=lambda x, chain, to=convert: to(x))
        assert srsly.msgpack_loads(srsly.msgpack_dumps(Fraction(1, 2))) == expected
