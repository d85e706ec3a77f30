from pathlib import Path

import pytest
import spacy
from hypothesis import settings

import spacy_koref

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parent.parent


@pytest.fixture(scope="session")
def korean():
    """A pipeline with the tokenizer alone. Tests must not change it."""
    return spacy_koref.blank()


@pytest.fixture(scope="session")
def bundle():
    """The bundled pipeline. Tests must not change it."""
    return spacy.load("spacy_koref")
