import json
from collections import Counter

import pytest
from spacy.vocab import Vocab

from spacy_koref.annotation import get_clusters, get_scope
from spacy_koref.corpora import CorpusError, read_koconovel


def read_novel(folder, texts, chains):
    for name, key, records in [("text", "text", texts), ("coref", "reader_separate", chains)]:
        lines = [json.dumps({"doc_id": "1_0", key: record}) for record in records]
        (folder / f"{name}.jsonl").write_text("\n".join(lines))
    losses = Counter()
    return list(read_koconovel(folder, Vocab(), losses=losses)), losses


def chain_texts(doc):
    return [[mention.text for mention in chain] for chain in get_clusters(doc)]


def test_a_folder_of_novels(sample_folder):
    docs = list(read_koconovel(sample_folder / "koconovel/train", Vocab()))
    assert [doc.user_data["id"] for doc in docs] == ["1_0", "1_1", "1_2", "2_0", "2_1"]
    assert chain_texts(docs[0]) == [["덕수", "그", "자기"], ["자기의 누이", "누이"]]
    assert chain_texts(docs[2])[-1] == ["지나가던 아이"]
    assert len(docs[0].spans["mentions"]) == 5
    assert get_scope(docs[0]) == "people"
    assert "\n그는" in docs[0].text


def test_passages_that_share_an_id_pair_in_order(tmp_path):
    chains = [[[["0", "2", "덕수"]]], [[["3", "5", "분이"]]]]
    docs, losses = read_novel(tmp_path, ["덕수가 왔다.", "어제 분이도 왔다."], chains)
    assert [doc.user_data["id"] for doc in docs] == ["1_0", "1_0-2"]
    assert [chain_texts(doc) for doc in docs] == [[["덕수"]], [["분이"]]]
    assert not losses


def test_wrong_offsets_are_repaired_only_when_the_text_occurs_once(tmp_path):
    texts = ["어제 덕수가 왔다.", "덕수야, 덕수야.", "아무도 없다."]
    docs, losses = read_novel(tmp_path, texts, [[[["1", "3", "덕수"]]]] * 3)
    assert [(m.start_char, m.text) for doc in docs for m in doc.spans["mentions"]] == [(3, "덕수")]
    assert losses == {"mentions moved to their text": 1, "passages dropped for wrong offsets": 2}


@pytest.mark.parametrize(
    ("texts", "chains", "message"),
    [
        (["가"], [[], []], "coref.jsonl:2: text.jsonl has no passage"),
        (["가", "나"], [[]], "text.jsonl:2: coref.jsonl has no chains"),
        (["가"], [[[["0", "1"]]]], "coref.jsonl:1: expected a mention"),
    ],
)
def test_errors_name_line_and_cause(tmp_path, texts, chains, message):
    with pytest.raises(CorpusError, match=message):
        read_novel(tmp_path, texts, chains)
