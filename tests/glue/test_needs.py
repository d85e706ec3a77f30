"""A component whose needs are left out."""

import warnings

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.training import Example

import spacy_koref
from spacy_koref.annotation import get_spans, set_clusters
from spacy_koref.corpora.readers.training import create_corpus

pytestmark = pytest.mark.filterwarnings("ignore:The component")

TEXT = "김민준은 부산에서 태어났다. 그는 의사다."
OF_COREF = [
    *("coref_clusters", "resolved_text", "resolved_mentions", "dropped_subjects", "quotes"),
    "amr_graph",
]


def assert_coreference_raises(doc, cause):
    for name in OF_COREF:
        with pytest.raises(ValueError, match=cause):
            doc._.get(name)
    for name in ("coref_cluster", "enclosing_cluster"):
        with pytest.raises(ValueError, match=cause):
            doc[:1]._.get(name)


def test_langchains_way_of_loading_gives_sentences_and_each_warning_once():
    nlp = spacy.load("spacy_koref", exclude=["ner", "tagger"])
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        docs = [nlp(TEXT), *nlp.pipe([TEXT, "", TEXT])]
    messages = [str(each.message) for each in caught if "The component" in str(each.message)]
    assert [message.split("'")[1] for message in messages] == ["coref", "amr"]
    assert [len(list(doc.sents)) for doc in docs] == [2, 2, 0, 2]
    assert docs[2]._.coref_clusters == []
    assert next(docs[0].sents)._.amr_status == "parsed"


@pytest.mark.parametrize("needed", ["tok2vec", "parser", "ner", "mentions"])
def test_reading_coreference_names_what_was_left_out(bundle, needed):
    assert_coreference_raises(bundle(TEXT, disable=[needed]), f"'{needed}'")


def test_without_the_encoder_every_attribute_names_it(bundle):
    doc = bundle(TEXT, disable=["tok2vec"])
    sentence, _ = doc.sents
    for name in ("amr", "amr_graph", "amr_alignments", "amr_status"):
        with pytest.raises(ValueError, match="'amr' stood aside.*'tok2vec'"):
            sentence._.get(name)
    with pytest.raises(ValueError, match="'mentions' stood aside.*'tok2vec'"):
        get_spans(doc, "mentions")
    with pytest.raises(ValueError, match="'parser' stood aside.*'tok2vec'"):
        list(doc.noun_chunks)
    assert len(doc._.eojeols) == 5


@pytest.mark.parametrize("architecture", [None, "JointResolver", "MentionPointer"])
def test_the_other_resolvers_stand_aside(bundle, architecture):
    nlp = spacy_koref.blank()
    if architecture is None:
        nlp.add_pipe("koref_rule_coref")
    else:
        encoder = {"@architectures": "spacy_koref.MorphemeEncoder.v1", "vector_rows": 0}
        model = {"@architectures": f"spacy_koref.{architecture}.v1", "tok2vec": encoder}
        nlp.add_pipe("koref_coref", config={"model": model, "candidates": ["entities"]})
        nlp.initialize(lambda: [Example(bundle(TEXT, disable=["coref"]), bundle(TEXT))])
    assert_coreference_raises(nlp(TEXT), "'ner'")


def test_the_cause_is_kept_with_the_doc(bundle):
    doc, _ = bundle.pipe([TEXT, TEXT], disable=["ner"], n_process=2, batch_size=1)
    stored = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes())
    copies = [*stored.get_docs(spacy.blank("xx").vocab), doc.copy(), Doc.from_docs([doc, doc])]
    for each in (doc, *copies):
        assert_coreference_raises(each, "'coref' stood aside.*'ner'")


def test_only_the_docs_that_lack_something_are_passed_over(bundle):
    docs = [bundle(TEXT, disable=["coref", *more]) for more in (["ner"], [])]
    lacking, whole = bundle.get_pipe("coref").pipe(docs)
    assert_coreference_raises(lacking, "'ner'")
    assert whole._.resolved_text == bundle(TEXT)._.resolved_text != TEXT


def test_a_later_run_or_chains_set_by_hand_clear_the_cause(bundle):
    doc = bundle(bundle(TEXT, disable=["tok2vec"]))
    assert "stood_aside" not in doc.spans and doc._.coref_clusters
    doc = bundle(TEXT, disable=["ner"])
    set_clusters(doc, [[doc[:1]]])
    assert len(doc._.coref_clusters) == 1


def test_training_and_evaluation_fail_at_once(bundle, tmp_path):
    examples = [Example(bundle.make_doc(TEXT), bundle(TEXT))]
    with pytest.raises(ValueError, match="needs the shared encoder"):
        bundle.update(examples, sgd=False, exclude=bundle.pipe_names, annotates=["ner"])
    with bundle.select_pipes(disable="tok2vec"), pytest.raises(ValueError, match="'tok2vec'"):
        bundle.evaluate(examples)
    DocBin(docs=[examples[0].reference]).to_disk(tmp_path / "gold.spacy")
    with pytest.raises(ValueError, match="needs the shared encoder"):
        list(create_corpus(tmp_path, annotate=["parser"])(bundle))
