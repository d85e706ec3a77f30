import json
import runpy
import unicodedata
from collections import Counter

import pytest
from spacy.vocab import Vocab

from spacy_koref.annotation import get_clusters
from spacy_koref.corpora import CorpusError, read_modern
from spacy_koref.corpora.files import read_records
from spacy_koref.corpora.formats.modern_records import parse_document


def document(change=lambda text: text):
    lines = [change("하은이 왔다."), change('그녀는 "안녕"이라고 했다.'), change("곧 갔다.")]
    text = "\r\n".join(lines)

    def place(words):
        return [start := text.index(change(words)), start + len(change(words))]

    entity = {"type": "P", "name": change("하은"), "speaker": None, "quotes": [text.index('"')]}
    entity |= {"mentions": [place("하은"), place("그녀")], "dropped": [place("갔다.")]}
    sentences = list(map(place, lines))
    return dict(id="a", genre="story", text=text, sentences=sentences, turns=[], entities=[entity])


def decomposed(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize("escaped", [False, True])
@pytest.mark.parametrize("change", [str, decomposed])
def test_offsets_count_the_text_as_it_was_labelled(read, change, escaped):
    record = document(change)
    (doc,), losses = read("modern", json.dumps(record, ensure_ascii=escaped))
    assert doc.text == record["text"] and not losses and doc.user_data["genre"] == "story"
    assert [mention.text for mention in get_clusters(doc)[0]] == [change("하은"), change("그녀")]
    (subject,), (quote,) = doc._.dropped_subjects, doc._.quotes
    assert (subject.predicate.text, subject.antecedent.text) == (change("갔다."), change("그녀"))
    assert (quote.span.text, quote.name) == (change('"안녕"'), "하은")
    assert len(list(doc.sents)) == 3


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("id", 7, "'id' must be a string"),
        ("text", document()["text"].replace("\r", ""), "not the one that the offsets count"),
        ("sentences", [[9, 23], [0, 7], [26, 31]], "sentences"),
        ("turns", [[0, 7]], r"turns: expected \[start, end, speaker\]"),
        ("entities", [7], "an entity must be an object"),
        ("type", "X", "type is one of P, G"),
        ("speaker", "하은", "'하은' is not a speaker here"),
        ("mentions", [[0, 99]], r"mentions: \[0, 99\] is no range"),
        ("mentions", [[0, 4]], "starts or ends in whitespace"),
        ("dropped", [[0, "2"]], r"dropped: expected \[start, end\]"),
        ("quotes", [-1], "quotes: -1 is no offset"),
    ],
)
def test_errors_name_line_and_cause(read, field, value, message):
    record = document()
    (record if field in record else record["entities"][0])[field] = value
    with pytest.raises(CorpusError, match=f"corpus.txt:2: .*{message}"):
        read("modern", f"{json.dumps(document())}\n{json.dumps(record)}")


def test_a_text_that_was_not_fetched_is_named(sample_folder):
    with pytest.raises(CorpusError, match="jsonl:4: sample-train-4 is a publisher's .*restore"):
        list(read_modern(sample_folder / "modern/train", Vocab()))


def test_the_committed_corpus_is_sound_and_holds_no_publishers_text(repository):
    ids = Counter()
    for path in repository.glob("assets/modern/*/*.jsonl"):
        for line, record in read_records(path, composed=False):
            assert ("text" in record) != ("source" in record), record["id"]
            if "text" in record:
                parse_document(line)
            # `second` labels some documents again.
            ids[record["id"]] += path.parent.name != "second"
    assert set(ids.values()) == {1}


def test_the_schemes_example_compiles(repository, tmp_path, capsys):
    tool = runpy.run_path(repository / "assets/modern/labels.py")
    _, shown, _, labels, *_ = (
        (repository / "assets/modern/SCHEME.md").read_text("utf8").split("```")
    )
    lines = [[word.partition("·")[2] for word in line.split()] for line in shown.split("\n")[2:]]
    text, file = "\n".join(map(" ".join, lines)).strip(), tmp_path / "labels"
    file.write_text(f"# example article\n{text}", encoding="utf8")
    (record,) = tool["written"](file)
    tool["show"](record)
    assert capsys.readouterr().out == shown.lstrip()
    file.write_text(labels, encoding="utf8")
    tool["write"](tool["compile_labels"]([record], file), tmp_path / "out.jsonl")
    (doc,) = read_modern(tmp_path / "out.jsonl", Vocab())
    assert [each.predicate.text for each in doc._.dropped_subjects] == ["만나", "줬다."]
    (stored,) = tool["compile_labels"]([record | {"source": {}}], file)
    assert "text" not in stored and len(stored["source"]["sha256"]) == 64
    file.write_text(labels.replace("8 김", "9 김"), encoding="utf8")
    with pytest.raises(SystemExit, match="9 김 대표: it does not start in 대표는"):
        tool["compile_labels"]([record], file)
