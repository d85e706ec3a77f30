from functools import cache
from pathlib import Path

import pytest
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam, warmup_linear

import spacy_koref
from spacy_koref.corpora.formats.penman import read_penman

SAMPLES = Path(__file__).parents[2] / "assets/samples/korean-amr"
ENCODER = {
    "@architectures": "spacy_koref.MorphemeEncoder.v1",
    "width": 32,
    "depth": 1,
    "embed_width": 32,
    "hash_rows": 503,
    "vector_rows": 0,
    "dropout": 0.0,
    "word_dropout": 0.0,
    "precision": "float32",
}
MODELS = {
    "AnchoredAMR": {"members": 2, "width": 32, "hidden_width": 48, "held_out": 0.0},
    "STOG": {"width": 48, "beam_width": 2},
    "IterativeAMR": {"rounds": 2, "width": 48, "hidden_width": 48, "heads": 8},
}


def make_pipeline(architecture, steps=0, **settings):
    """A tiny pipeline, trained for some steps on the samples, and those as examples."""
    fix_random_seed(0)
    nlp = spacy_koref.blank()
    model = {"@architectures": f"spacy_koref.{architecture}.v1", "tok2vec": ENCODER, "dropout": 0.0}
    nlp.add_pipe("koref_amr", "amr", config={"model": model | MODELS[architecture] | settings})
    golds = read_penman(SAMPLES / "train.txt", nlp.vocab)
    examples = [Example(nlp.make_doc(gold.text), gold) for gold in golds]
    nlp.initialize(lambda: examples)
    optimizer = Adam(warmup_linear(0.008, 20, steps), beta2=0.98)
    for _ in range(steps):
        nlp.get_pipe("amr").update(examples, sgd=optimizer)
        optimizer.step_schedules()
    return nlp, examples


@pytest.fixture(scope="session")
def sample_folder():
    return SAMPLES


@pytest.fixture(scope="session")
def pipeline():
    """`make_pipeline`, run once for each set of arguments."""
    return cache(make_pipeline)


@pytest.fixture(scope="session", params=MODELS)
def architecture(request):
    return request.param


@pytest.fixture(scope="session")
def trained(pipeline, architecture):
    return pipeline(architecture, 150)


@pytest.fixture(scope="session")
def nlp(pipeline):
    return pipeline("AnchoredAMR", 150)[0]


@pytest.fixture(scope="session")
def assert_valid():
    import networkx
    import penman
    from penman.models.amr import model

    def assert_valid(graph):
        assert graph.instances() and all(instance.target for instance in graph.instances())
        assert len(set(graph.triples)) == len(graph.triples)
        links = networkx.Graph((source, target) for source, _, target in graph.edges())
        links.add_nodes_from(graph.variables())
        assert networkx.is_connected(links) and graph.top in links
        again = penman.decode(penman.encode(graph, model=model), model=model)
        assert (again.top, set(again.triples)) == (graph.top, set(graph.triples))

    return assert_valid
