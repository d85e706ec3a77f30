import runpy
import shlex
import sys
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


@pytest.fixture(scope="session")
def run_line():
    """Run a project's command line in this process, which saves starting Python each time."""

    def run_line(line):
        _, *arguments = shlex.split(line)
        is_module = arguments[0] == "-m"
        run = runpy.run_module if is_module else runpy.run_path
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "argv", arguments[is_module:])
            try:
                run(sys.argv[0], run_name="__main__")
            except SystemExit as stop:
                if stop.code:
                    raise

    return run_line
