import pytest
import spacy
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

ENCODER = {
    "@architectures": "spacy_koref.MorphemeEncoder.v1",
    "width": 32,
    "depth": 1,
    "embed_width": 32,
    "hash_rows": 97,
    "vector_rows": 0,
    "dropout": 0.0,
    "word_dropout": 0.0,
    "precision": "float32",
}
SMALL = {"width": 16, "dropout": 0.0}
MEMBERS = [{"columns": [[0, 32]], **SMALL}, {"columns": [[8, 32]], **SMALL}]
PEOPLE = {"Ann Lee met Bob": [(0, 7, "PS"), (12, 15, "PS")], "Bob left": [(0, 3, "PS")]}
FOODS = {"Bob ate rice cake": [(0, 3, "PS"), (8, 17, "FOOD")]}


def make_pipeline(architecture, **settings):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    model = {"@architectures": f"spacy_koref.{architecture}.v1", "tok2vec": ENCODER}
    model |= {"precision": "float32", **settings, **({} if "members" in settings else SMALL)}
    return nlp, nlp.add_pipe("koref_ner", config={"model": model})


def examples(nlp, data):
    return [Example.from_dict(nlp.make_doc(t), {"entities": ents}) for t, ents in data.items()]


def found(nlp, texts):
    return {t: [(e.start_char, e.end_char, e.label_) for e in nlp(t).ents] for t in texts}


@pytest.mark.parametrize(
    ("architecture", "settings"),
    [
        ("LSTMCRF", {}),
        ("LSTMCRF", {"pattern_rows": 997}),
        ("StackLSTM", {}),
        ("LSTMCRFEnsemble", {"members": MEMBERS}),
    ],
)
def test_a_trained_tagger_takes_a_new_label(architecture, settings, tmp_path):
    nlp, tagger = make_pipeline(architecture, **settings)
    nlp.initialize(lambda: examples(nlp, PEOPLE))
    optimizer = Adam(0.02)
    for _ in range(40):
        nlp.update(examples(nlp, PEOPLE), sgd=optimizer)
    assert [tagger.add_label(label) for label in ("CITY", "CITY", "PS")] == [1, 0, 0]
    assert found(nlp, PEOPLE) == PEOPLE
    for _ in range(60):
        nlp.update(examples(nlp, PEOPLE | FOODS), sgd=optimizer)
    nlp.to_disk(tmp_path)
    assert tagger.labels == ("PS", "CITY", "FOOD")
    assert found(spacy.load(tmp_path), PEOPLE | FOODS) == PEOPLE | FOODS


def test_a_label_added_before_initializing_is_kept():
    nlp, tagger = make_pipeline("LSTMCRF")
    tagger.add_label("FOOD")
    nlp.initialize(lambda: examples(nlp, PEOPLE))
    assert tagger.labels == ("FOOD", "PS")
    with pytest.raises(ValueError, match="not empty"):
        tagger.add_label("")
