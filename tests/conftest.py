import runpy
import shlex
import sys
from pathlib import Path

import pytest
import spacy
import torch
from hypothesis import settings

import spacy_koref

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# 그는 is one piece and two morphemes.
SYMBOLS = "abcdefghijklmnopqrstuvwxyz.그는녀부산에서태어났다의사울"
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "그는", *SYMBOLS]
PIECES += [f"##{symbol}" for symbol in SYMBOLS]
# A worker takes a whole file. One of these, started last, would leave the other worker idle.
SLOW_FILES = [
    "tests/projects/test_korean.py",
    "tests/transformer/test_transformer_projects.py",
    "tests/test_components.py",
    "tests/test_fine_tuning.py",
    "tests/cli/test_cluster.py",
    "tests/projects/test_ner.py",
    "tests/projects/test_dialogue.py",
    "tests/projects/test_mention_pair_project.py",
    "tests/transformer/test_transformer_encoder.py",
]


def pytest_collection_modifyitems(items):
    places = {file: place for place, file in enumerate(SLOW_FILES)}
    items.sort(key=lambda item: places.get(item.nodeid.partition("::")[0], len(places)))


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
            if not is_module:
                patch.syspath_prepend(Path(arguments[0]).resolve().parent)
            try:
                run(sys.argv[0], run_name="__main__")
            except SystemExit as stop:
                if stop.code:
                    raise

    return run_line


@pytest.fixture(scope="session")
def save_tiny(tmp_path_factory):
    """Save a random transformer of a family, with 64 positions, and return its folder."""
    transformers = pytest.importorskip("transformers")

    def save(family="bert", seed=0, **settings):
        folder = tmp_path_factory.mktemp(family)
        sizes = {
            "vocab_size": len(PIECES),
            "hidden_size": 16,
            "intermediate_size": 16,
            "num_hidden_layers": 3,
            "num_attention_heads": 2,
            "max_position_embeddings": 64,
            "initializer_range": 0.3,
        }
        config = transformers.AutoConfig.for_model(family, **sizes | settings)
        config.tokenizer_class = "BertTokenizer"  # as klue/roberta-base has it
        torch.manual_seed(seed)
        transformers.AutoModel.from_config(config).save_pretrained(folder)
        vocab = {piece: number for number, piece in enumerate(PIECES)}
        transformers.BertTokenizer(vocab=vocab, do_lower_case=False).save_pretrained(folder)
        return str(folder)

    return save


@pytest.fixture(scope="session")
def tiny(save_tiny):
    return save_tiny()


@pytest.fixture(scope="session")
def deep(save_tiny):
    """With the layers and positions that the configs count on."""
    return save_tiny("electra", num_hidden_layers=12, max_position_embeddings=512, embedding_size=8)
