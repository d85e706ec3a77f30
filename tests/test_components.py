"""The promises that every trainable component keeps.

`IterativeAMR` and `STOG` are slow to train, so tests/amr/test_component.py holds them to these.
"""

import pickle

import pytest
import spacy
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

import spacy_koref
from spacy_koref.annotation.graphs import get_records
from spacy_koref.corpora import FORMATS

# A fallback graph must not hide an error.
pytestmark = pytest.mark.filterwarnings("error:AMR parsing failed")

ENCODER = {
    "@architectures": "spacy_koref.MorphemeEncoder.v1",
    "width": 48,
    "depth": 1,
    "embed_width": 48,
    "hash_rows": 997,
    "vector_rows": 0,
    "dropout": 0.0,
    "word_dropout": 0.0,
    "precision": "float32",
}
SPACY_ENCODER = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "width": 48,
    "depth": 1,
    "embed_size": 500,
    "window_size": 1,
    "maxout_pieces": 2,
    "subword_features": True,
    "pretrained_vectors": None,
}
CHARACTER_ENCODER = {"@architectures": "spacy_koref.CharacterEncoder.v1", "pretrained": False}
LISTENER = {"@architectures": "spacy.Tok2VecListener.v1", "width": 48}
COLUMN_LISTENER = {"@architectures": "spacy_koref.ColumnListener.v1", "columns": [[0, 8], [24, 48]]}
NER = ("koref_ner", "klue-ner", "klue-ner/train.tsv", "ents_f")
SEJONG = ("koref_parser", "klue-dp", "klue-dp/train.tsv", "dep_las")
UD = ("koref_parser", "conllu", "ud-korean-gsd/train.conllu", "dep_las")
MENTIONS = ("koref_mentions", "koconovel", "koconovel/train", "mentions_f")
COREF = ("koref_coref", "koconovel", "koconovel/train", "coref_conll_f")
PAIRS = ("koref_mention_pair", *COREF[1:])
AMR = ("koref_amr", "penman", "korean-amr/train.txt", "smatch_f")
RESOLVERS = (COREF[0], PAIRS[0])
LISTED = {"candidates": ["mentions"]}
MEMBERS = [
    {"columns": [[0, 32]], "width": 48, "dropout": 0.0},
    {"columns": [[0, 8], [24, 48]], "weight": 2, "width": 32, "dropout": 0.0},
]
CASES = {  # task, architecture, its settings, the component's settings
    "ner": (NER, "LSTMCRF", {"width": 32}, {}),
    "ner-listener": (NER, "LSTMCRF", {"depth": 0, "tok2vec": LISTENER}, {}),
    "ner-spacy-encoder": (NER, "LSTMCRF", {"width": 32, "tok2vec": SPACY_ENCODER}, {}),
    "ner-no-crf-characters": (NER, "LSTMCRF", {"crf": False, "tok2vec": CHARACTER_ENCODER}, {}),
    "ner-patterns": (NER, "LSTMCRF", {"width": 32, "pattern_rows": 4099}, {}),
    "ner-ensemble": (NER, "LSTMCRFEnsemble", {"members": MEMBERS}, {}),
    "ner-some-columns": (NER, "LSTMCRF", {"width": 32, "tok2vec": COLUMN_LISTENER}, {}),
    "ner-stack-lstm": (NER, "StackLSTM", {"depth": 1}, {}),
    "pointer-Dp0-concat": (SEJONG, "PointerParser", {"position": "Dp0", "score": "concat"}, {}),
    "pointer-Dp1-concat3": (SEJONG, "PointerParser", {"score": "concat3"}, {}),
    "pointer-ud": (UD, "PointerParser", {}, {"unit": "word"}),
    "biaffine-ud": (UD, "BiaffineParser", {}, {"unit": "word"}),
    "biaffine-ensemble": (SEJONG, "BiaffineEnsemble", {"members": MEMBERS}, {}),
    "mentions": (MENTIONS, "BracketTagger", {}, {}),
    "mentions-by-head": (MENTIONS, "HeadTagger", {"depth": 1}, {}),
    "coref-joint": (COREF, "JointResolver", {"depth": 1, "pair_width": 32}, LISTED),
    "coref-pointer": (COREF, "MentionPointer", {}, LISTED),
    "coref-first-match": (COREF, "MentionPointer", {"first_match": True, "by_chain": True}, LISTED),
    "coref-ranker": (COREF, "AntecedentRanker", {}, LISTED),
    "coref-svm": (PAIRS, None, {}, {}),
    "amr-anchored": (AMR, "AnchoredAMR", {"hidden_width": 48, "held_out": 0.0}, {}),
}
ON_SHARED_ENCODER = ("ner-listener", "ner-some-columns")
TEXTS = ["김민준은 부산에서 태어났다. 그는 의사다.", "서울", "", " \n", "그녀는 자기 집으로 갔다."]


@spacy.Language.component("test_nouns_as_mentions")
def nouns_as_mentions(doc):
    if "mentions" not in doc.spans:
        doc.spans["mentions"] = [doc[t.i : t.i + 1] for t in doc if t.tag_.startswith("N")]
    return doc


@spacy.Language.component("test_flat_tree")
def flat_tree(doc):
    for sentence in [] if doc.has_annotation("DEP") else list(doc.sents):
        for token in sentence:
            token.head, token.dep_ = sentence[-1], "ROOT" if token == sentence[-1] else "NP"
    return doc


def make_pipeline(case):
    (factory, *_), architecture, model, settings = CASES[case]
    nlp = spacy_koref.blank()
    model = {
        "@architectures": f"spacy_koref.{architecture}.v1",
        "tok2vec": ENCODER,
        **({} if "members" in model else {"width": 48, "dropout": 0.0}),
        "precision": "float32",
        **model,
    }
    if model["tok2vec"] in (LISTENER, COLUMN_LISTENER):
        nlp.add_pipe("tok2vec", config={"model": ENCODER})
    if factory in RESOLVERS:
        nlp.add_pipe("test_nouns_as_mentions")
    if architecture:
        nlp.add_pipe(factory, "task", config={"model": model, **settings})
    else:
        nlp.add_pipe("test_flat_tree")
        nlp.add_pipe(factory, "task", config=settings)
        nlp.config["initialize"]["components"]["task"] = {"cost": 100.0}
    return nlp


def make_examples(nlp, case, repository):
    factory, format, path, _ = CASES[case][0]
    golds = list(FORMATS[format](repository / "assets/samples" / path, nlp.vocab))[:6]
    examples = [Example(nlp.make_doc(gold.text), gold) for gold in golds]
    if factory == "koref_mention_pair":
        for eg in examples:
            flat_tree(eg.predicted)
    if factory in RESOLVERS:
        for eg in examples:
            eg.predicted.spans["mentions"] = [
                eg.predicted.char_span(m.start_char, m.end_char, alignment_mode="expand")
                for m in eg.reference.spans["mentions"]
            ]
    return examples


def annotation(doc):
    groups = {key: [(s.start, s.end) for s in group] for key, group in doc.spans.items()}
    graphs = [(span.start, record) for span, record in get_records(doc)]
    return [(t.text, t.head.i, t.dep_, t.ent_iob_, t.ent_type_) for t in doc], groups, graphs


@pytest.fixture(scope="module", params=CASES)
def trained(request, repository):
    fix_random_seed(0)
    nlp = make_pipeline(request.param)
    examples = make_examples(nlp, request.param, repository)
    nlp.initialize(lambda: examples)
    metric, optimizer = CASES[request.param][0][3], Adam(0.01)
    # The SVM has no state before it is fitted, which `initialize` does.
    before = nlp.evaluate(examples)[metric] if CASES[request.param][1] else 0
    for _ in range(10):
        for _ in range(20):
            nlp.update(examples, sgd=optimizer)
        if (after := nlp.evaluate(examples)[metric]) == 1:
            break
    return nlp, before, after, [annotation(nlp(text)) for text in TEXTS]


def test_overfits_to_gold(trained):
    _, before, after, _ = trained
    assert before < after == 1


def test_a_batch_equals_single_calls(trained):
    nlp, *_, expected = trained
    assert [annotation(doc) for doc in nlp.pipe(TEXTS)] == expected


def test_a_second_run_changes_nothing(trained):
    nlp, *_, expected = trained
    assert [annotation(nlp(nlp(text))) for text in TEXTS] == expected


def test_save_and_load(trained, tmp_path):
    nlp, *_, expected = trained
    nlp.to_disk(tmp_path)
    assert [annotation(doc) for doc in spacy.load(tmp_path).pipe(TEXTS)] == expected


def test_pickle(trained, tmp_path):
    nlp, *_, expected = trained
    if "tok2vec" in nlp.pipe_names:  # spaCy's listener keeps a closure from its last update
        nlp.to_disk(tmp_path)
        nlp = spacy.load(tmp_path)
    assert [annotation(doc) for doc in pickle.loads(pickle.dumps(nlp)).pipe(TEXTS)] == expected


def test_two_processes(trained):
    nlp, *_, expected = trained
    assert [annotation(doc) for doc in nlp.pipe(TEXTS, n_process=2, batch_size=2)] == expected


def test_an_unannotated_example_teaches_nothing(trained):
    nlp = trained[0]
    unannotated = Example(nlp.make_doc(TEXTS[0]), nlp.make_doc(TEXTS[0]))
    if hasattr(task := nlp.get_pipe("task"), "update"):
        assert nlp.update([unannotated], sgd=False)["task"] == 0
    else:
        with pytest.raises(ValueError, match="0 of 0 corefer"):
            task.initialize(lambda: [unannotated])


@pytest.mark.parametrize("case", [case for case in CASES if case not in ON_SHARED_ENCODER])
def test_untrained_says_so(case):
    with pytest.raises(ValueError, match="'task' is not trained"):
        make_pipeline(case)("서울에 간다.")


def test_a_listener_without_its_encoder_says_so(repository):
    nlp = make_pipeline("ner-listener")
    nlp.initialize(lambda: make_examples(nlp, "ner-listener", repository))
    with pytest.warns(UserWarning, match="needs the shared encoder"):
        assert not nlp("서울에 간다.", disable=["tok2vec"]).has_annotation("ENT_IOB")


def test_a_shared_encoder_learns_when_its_last_listener_has_no_gold(repository):
    nlp = make_pipeline("ner-listener")
    model = {"@architectures": "spacy_koref.BiaffineParser.v1", "tok2vec": LISTENER}
    nlp.add_pipe("koref_parser", config={"model": model})
    entities = make_examples(nlp, "ner", repository)
    nlp.initialize(lambda: entities + make_examples(nlp, "pointer-ud", repository))
    before = nlp.get_pipe("tok2vec").model.to_bytes()
    nlp.update(entities, sgd=False)
    nlp.get_pipe("tok2vec").finish_update(Adam(0.01))
    assert nlp.get_pipe("tok2vec").model.to_bytes() != before
