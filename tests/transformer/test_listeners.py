"""Our tasks as listeners to the `transformer` component of spacy-transformers."""

import pytest
import spacy
import torch
from spacy.cli.train import train
from spacy.training import Example
from spacy.util import fix_random_seed, load_config, load_model_from_config
from thinc.api import Adam

from spacy_koref.corpora import FORMATS
from spacy_koref.corpora.convert import convert

TASKS = {"syntax": ["parser", "ner"], "meaning": ["mentions", "coref", "amr"]}
CORPORA = {
    "syntax": {"klue-dp": "klue-dp/dev.tsv", "klue-ner": "klue-ner/dev.tsv"},
    "meaning": {"koconovel": "koconovel/dev", "penman": "korean-amr/dev.txt"},
}
TEXTS = ["그는 부산에서 태어났다. 그는 의사다.", "", " \n", "서울", "그녀는 의사다. " * 30]


@pytest.fixture(scope="module")
def base(save_tiny):
    return save_tiny(num_hidden_layers=1, max_position_embeddings=512)


@pytest.fixture(scope="module", params=TASKS)
def trained(request, base, korean, repository, tmp_path_factory):
    """What `spacy train` saved after three steps, and the tasks that listen in it."""
    name, folder = request.param, tmp_path_factory.mktemp("listeners")
    for format, path in CORPORA[name].items():
        convert(format, repository / "assets/samples" / path, folder / f"{format}.spacy", korean)
    overrides = {"paths.train": str(folder), "paths.dev": str(folder), "vars.transformer": base}
    config = repository / f"configs/spacy_transformers/{name}.cfg"
    train(config, folder / "out", overrides=overrides | {"training.max_steps": 3})
    return spacy.load(folder / "out/model-last"), TASKS[name]


def annotation(doc):
    groups = {key: [(s.start, s.end) for s in group] for key, group in doc.spans.items()}
    return [(t.text, t.head.i, t.dep_, t.ent_iob_, t.ent_type_) for t in doc], groups


def test_every_task_listens_and_the_transformer_has_learnt(trained, base):
    from transformers import AutoModel

    nlp, tasks = trained
    shared = nlp.get_pipe("transformer")
    assert shared.listening_components == tasks
    both = shared.model.transformer, AutoModel.from_pretrained(base)
    moved = torch.dist(*(model.encoder.layer[0].output.dense.weight for model in both))
    assert 0 < moved < 0.01


def test_a_batch_equals_single_calls_and_leaves_no_activations(trained):
    nlp, _ = trained
    docs = list(nlp.pipe(TEXTS))
    assert [annotation(doc) for doc in docs] == [annotation(nlp(text)) for text in TEXTS]
    assert [doc._.trf_data for doc in docs] == [None] * len(TEXTS)


def test_without_the_transformer_each_task_says_so(trained):
    nlp, tasks = trained
    with pytest.warns(UserWarning) as caught:
        nlp(TEXTS[0], disable=["transformer"])
    said = " ".join(str(warning.message) for warning in caught)
    assert all(f"'{task}' needs the shared encoder, 'transformer'" in said for task in tasks)


def test_the_tasks_learn_their_gold_and_keep_it_when_saved(base, repository, tmp_path):
    fix_random_seed(0)
    small = {"width": 32, "dropout": 0.0, "precision": "float32"}
    overrides = {f"components.{t}.model.{k}": v for t in TASKS["syntax"] for k, v in small.items()}
    path = repository / "configs/spacy_transformers/syntax.cfg"
    config = load_config(path, overrides=overrides | {"vars.transformer": base})
    nlp = load_model_from_config(config, auto_fill=True)
    examples = []
    for format in CORPORA["syntax"]:
        golds = FORMATS[format](repository / f"assets/samples/{format}/train.tsv", nlp.vocab)
        # The tiny model knows few words, so it tells these sentences apart by their length.
        unlike = list({len(gold.text.split()): gold for gold in golds}.values())[:2]
        examples += [Example(nlp.make_doc(gold.text), gold) for gold in unlike]
    examples.insert(1, Example(nlp.make_doc(""), nlp.make_doc("")))

    def scores(nlp):
        found = nlp.evaluate(examples)
        return found["dep_las"], found["ents_f"]

    nlp.initialize(lambda: examples)
    assert max(scores(nlp)) < 0.5
    optimizer = Adam(0.01)
    for _ in range(80):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(tmp_path)
    assert scores(nlp) == scores(spacy.load(tmp_path)) == (1, 1)
