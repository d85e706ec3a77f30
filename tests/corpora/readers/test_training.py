import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Example

import spacy_koref
from spacy_koref.annotation import get_speakers
from spacy_koref.corpora.readers.training import create_corpus, repeated


@spacy.Language.component("test_count_runs")
def count_runs(doc):
    doc.user_data["runs"] = doc.user_data.get("runs", 0) + 1
    return doc


def test_files_are_repeated_or_left_out_and_annotated_once(tmp_path):
    nlp = spacy_koref.blank()
    for name in ("often", "never", "once"):
        DocBin(docs=[nlp(name)]).to_disk(tmp_path / f"{name}.spacy")
    nlp.add_pipe("test_count_runs")
    corpus = create_corpus(tmp_path, annotate=["test_count_runs"], repeat={"often": 2, "never": 0})
    for _ in range(2):
        examples = [(eg.text, eg.predicted.user_data["runs"]) for eg in corpus(nlp)]
        assert examples == [("often", 1), ("often", 1), ("once", 1)]


def test_speakers_are_input_and_the_rest_is_not(korean, tmp_path):
    gold = spacy_koref.make_dialogue(korean, [("민수", "나야")])
    gold.spans["mentions"] = [gold[0:1]]
    DocBin(docs=[gold]).to_disk(tmp_path / "chat.spacy")
    (example,) = create_corpus(tmp_path / "chat.spacy")(korean)
    assert list(example.predicted.spans) == ["speakers"]
    assert set(get_speakers(example.predicted)) == {"민수"}


def test_a_wrong_path_is_named(korean, tmp_path):
    with pytest.raises(ValueError, match="no .spacy file at .*missing"):
        list(create_corpus(tmp_path / "missing")(korean))


def test_a_genre_is_repeated_within_its_file(korean):
    docs = [korean.make_doc(text) for text in ("하나", "둘", "셋")]
    for doc, genre in zip(docs, ("chat", "wiki", None)):
        doc.user_data["genre"] = genre
    given = repeated([Example(doc, doc) for doc in docs], {"ours": 2, "chat": 2, "wiki": 0}, "ours")
    assert sorted(example.text for example in given) == ["셋"] * 2 + ["하나"] * 4


def test_a_shuffled_epoch_opens_with_an_example_of_each_file(korean, tmp_path):
    DocBin(docs=[korean.make_doc(str(n)) for n in range(30)]).to_disk(tmp_path / "many.spacy")
    DocBin(docs=[korean.make_doc("하나")]).to_disk(tmp_path / "one.spacy")
    corpus = create_corpus(tmp_path, shuffle=True)
    first, second = ([example.text for example in corpus(korean)] for _ in range(2))
    assert first != second and sorted(first) == sorted(second) and len(set(first)) == 31
    assert "하나" in first[:2] and "하나" in second[:2]
