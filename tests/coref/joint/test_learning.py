"""A small joint resolver, trained here on invented text."""

import json
import pickle
import re

import pytest
import spacy
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

import spacy_koref
from spacy_koref.annotation import set_scope
from spacy_koref.annotation.references import clear_references
from spacy_koref.corpora import FORMATS
from spacy_koref.glue.model import get_shim

ENCODER = {
    "@architectures": "spacy_koref.MorphemeEncoder.v1",
    "width": 32,
    "depth": 1,
    "embed_width": 32,
    "hash_rows": 499,
    "vector_rows": 0,
    "dropout": 0.0,
    "word_dropout": 0.0,
    "precision": "float32",
}
# [N text] mentions entity N, {N text} is a predicate with N dropped, and <N opens N's quotation.
DOCUMENTS = [
    (
        '[0 한도윤 교수]가 왔다. <0"[0 저]는 바쁩니다"라고 {0 말했다}. '
        "[1 경찰]은 [0 그]를 찾았다. 곧 {1 떠났다}.",
        {},
    ),
    ('<0"어서 와." [0 서지안]이 웃었다. [1 민재와 수호]는 앉았다. [1 그들]은 조용했다.', {}),
    ("[0 저]는 [1 남편]과 삽니다. 어제 꽃을 {0 샀어요}. [1 남편]이 좋아했어요.", {0: "writer"}),
]
NAMES = {(0, 0): "한도윤", (1, 0): "서지안"}


def as_record(number, marked, speakers):
    text, entities = "", {}
    for plain, kind, entity, words in re.findall(
        r'([^\[{<]*)(?:([\[{<])(\d) ?("|[^\]}]+)[\]}]?)?', marked
    ):
        text += plain
        if kind:
            blank = {"type": "P", "mentions": [], "dropped": [], "quotes": []}
            known = {"name": NAMES.get((number, int(entity))), "speaker": speakers.get(int(entity))}
            own = entities.setdefault(entity, blank | known)
            extent = [len(text), len(text) + len(words)]
            key = {"[": "mentions", "{": "dropped", "<": "quotes"}[kind]
            own[key].append(extent[0] if kind == "<" else extent)
            text += words
    fields = {"id": str(number), "genre": "story", "sentences": [[0, len(text)]], "turns": []}
    return fields | {"text": text, "entities": list(entities.values())}


def make_pipeline():
    nlp = spacy_koref.blank()
    sizes = {"width": 48, "depth": 1, "pair_width": 32, "dropout": 0.0, "precision": "float32"}
    model = {"@architectures": "spacy_koref.JointResolver.v1", "tok2vec": ENCODER, **sizes}
    nlp.add_pipe("test_flat_parse")
    nlp.add_pipe("koref_coref", "coref", config={"model": model, "candidates": ["phrases"]})
    return nlp


@spacy.Language.component("test_flat_parse")
def flat_parse(doc):
    for token in doc:
        token.dep_ = "ROOT" if token.is_sent_start else "dep"
    return doc


@pytest.fixture(scope="module")
def make_examples(tmp_path_factory):
    path = tmp_path_factory.mktemp("modern") / "sample.jsonl"
    lines = [json.dumps(as_record(n, *document)) for n, document in enumerate(DOCUMENTS)]
    path.write_text("\n".join(lines))
    return lambda nlp: [
        Example(flat_parse(nlp.make_doc(gold.text)), gold)
        for gold in FORMATS["modern"](path, nlp.vocab)
    ]


def found(doc):
    return (
        [(c.name, c.speaker, [mention.text for mention in c]) for c in doc._.coref_clusters],
        [(d.predicate.text, str(d.antecedent), d.speaker) for d in doc._.dropped_subjects],
        [(quote.span.text, quote.name) for quote in doc._.quotes],
    )


@pytest.fixture(scope="module")
def trained(make_examples):
    fix_random_seed(0)
    nlp = make_pipeline()
    examples, optimizer = make_examples(nlp), Adam(0.004)
    nlp.initialize(lambda: examples)
    for _ in range(150):
        nlp.update(examples, sgd=optimizer)
    return nlp, [example.reference.text for example in examples]


def test_it_learns_chains_names_dropped_subjects_and_speakers(trained):
    nlp, texts = trained
    assert [found(nlp(text)) for text in texts] == [
        (
            [("한도윤", None, ["한도윤 교수", "저", "그"])],
            [("말했다", "저", None), ("떠났다", "경찰", None)],
            [('"저는 바쁩니다"', "한도윤")],
        ),
        ([(None, None, ["민재와 수호", "그들"])], [], [('"어서 와."', "서지안")]),
        ([(None, None, ["남편", "남편"])], [("샀어요", "저", "writer")], []),
    ]


def test_a_batch_a_second_run_a_copy_and_two_processes_agree(trained, tmp_path):
    nlp, texts = trained
    texts = [*texts, "", " \n", "서울", "?"]
    expected = [found(nlp(text)) for text in texts]
    nlp.to_disk(tmp_path)
    for docs in (
        nlp.pipe(texts),
        nlp.pipe(nlp.pipe(texts)),
        spacy.load(tmp_path).pipe(texts),
        pickle.loads(pickle.dumps(nlp)).pipe(texts),
        nlp.pipe(texts, n_process=2, batch_size=2),
    ):
        assert list(map(found, docs)) == expected


def test_a_corpus_without_dropped_subjects_does_not_teach_that_there_are_none(make_examples):
    nlp = make_pipeline()
    complete, partial = make_examples(nlp), make_examples(nlp)
    for example in partial:
        clear_references(example.reference)
        set_scope(example.reference, "people")
    nlp.initialize(lambda: complete + partial)
    resolver = nlp.get_pipe("coref")
    assert resolver.labels == ("all", "people")

    def taught(examples):
        module = get_shim(resolver.model).module
        module.zero_grad()
        resolver.update(examples)
        return (module.finder.to_scores.bias.grad != 0).tolist()

    # The columns are the two scopes' mentions, and then predicates and quotations.
    assert taught(partial) == [False, True, False]
    assert taught(complete) == [True, False, True]


def test_untrained_says_so():
    with pytest.raises(ValueError, match="'coref' is not trained"):
        make_pipeline()("서울에 간다.")
