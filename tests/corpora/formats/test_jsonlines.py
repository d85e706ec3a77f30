import json

import pytest

from spacy_koref.annotation import get_clusters, get_speakers, has_coreference
from spacy_koref.corpora import CorpusError

DOCUMENT = {
    "doc_key": "chat_0",
    "sentences": [["나", "는", "간다"], ["너", "도"]],
    "speakers": [["민준"] * 3, ["-", "-"]],
    "clusters": [[[3, 3], [0, 1]]],
    "predicted_clusters": [[[2, 2]]],
}


def test_positions_count_through_the_document_and_include_the_last(read):
    (doc,), _ = read("jsonlines", json.dumps(DOCUMENT))
    assert [sentence.text for sentence in doc.sents] == ["나 는 간다", "너 도"]
    assert [[m.text for m in chain] for chain in get_clusters(doc)] == [["나 는", "너"]]
    assert get_speakers(doc) == ["민준"] * 3 + [None] * 2
    (doc,), _ = read("jsonlines", json.dumps(DOCUMENT), clusters_key="predicted_clusters")
    assert [m.text for m in doc.spans["mentions"]] == ["간다"]


def test_no_clusters_key_means_not_annotated(read):
    docs, _ = read("jsonlines", '{"sentences": [["가"]]}\n{"sentences": [], "clusters": []}')
    assert [has_coreference(doc) for doc in docs] == [False, True]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"clusters": [[[4, 5]]]}, "expected a mention as .* of 5 words"),
        ({"sentences": ["나는 간다"]}, "expected a list of lists under 'sentences'"),
        ({"sentences": [[None]]}, "expected words"),
        ({"speakers": [["민준"], ["서연"]]}, "'speakers' must name one speaker for each word"),
        ({"text": "나는 온다 너도"}, "the word '간다' does not follow"),
        ({"text": "나는 간다 너도 와"}, "'text' goes on"),
    ],
)
def test_errors_name_line_and_cause(read, change, message):
    with pytest.raises(CorpusError, match=f"corpus.txt:2: {message}"):
        read("jsonlines", "\n" + json.dumps(DOCUMENT | change))
