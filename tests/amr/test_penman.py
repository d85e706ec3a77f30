from collections import Counter

import penman
import pytest
from penman.models.amr import model
from spacy.vocab import Vocab

from spacy_koref.corpora import CorpusError
from spacy_koref.corpora.formats.penman import format_penman, read_penman, write_penman


@pytest.fixture
def read(tmp_path):
    def read(text, losses=None):
        (tmp_path / "amr.txt").write_text(text, encoding="utf8")
        return list(read_penman(tmp_path / "amr.txt", Vocab(), losses=losses))

    return read


def test_a_corpus_is_read_and_written_unchanged(sample_folder, tmp_path):
    docs = list(read_penman(sample_folder / "train.txt", Vocab()))
    write_penman(docs, tmp_path / "out.txt")
    paths = sample_folder / "train.txt", tmp_path / "out.txt"
    golds, written = (penman.load(path, model=model, encoding="utf8") for path in paths)
    assert [doc[:]._.amr for doc in docs] == written == golds
    assert [graph.metadata for graph in written] == [graph.metadata for graph in golds]


def test_headers_stray_controls_and_repeats_are_tolerated(read):
    losses = Counter()
    text = "# a header\n\n# ::id a ::x y\n# ::snt 가 ::나\n"
    text += '(a / 가 :mod "(#"\x1d :mod 1 :mod 1) # end\n'
    (doc,) = read(text, losses)
    assert (doc.user_data["id"], doc.text, len(doc[:]._.amr.triples)) == ("a", "가 ::나", 3)
    assert losses == {"repeated triples dropped": 1}


@pytest.mark.parametrize(
    "text, message",
    [
        ("(a / b)", ":1: a graph with no sentence"),
        ("# ::snt 가", ":1: a sentence with no graph"),
        ("# ::snt 가\n(a / b\n :mod (c / d)", ":3: the graph ends with 1"),
        ("# ::snt 가\n(a / b)\n :mod (c / d))", ":3: column 2: text after the end"),
        ("# ::snt 가\n(a / b\n c)", ":3: column 2: Expected: ROLE"),
        ("# ::snt 가\n(a / b\n :mod (a / d))", ":3: the variable 'a' is defined twice"),
        ("# ::snt 가\n(a / b\n :mod (c))", ":3: the node 'c' has no concept"),
        ("# ::snt 가\n(a / b\n :mod)", ":3: the role ':mod' of 'a' is incomplete"),
        ("# ::snt 가\n" + "(a / b :mod " * 999, ":2: .* nested nodes"),
    ],
)
def test_an_error_names_its_line(read, text, message):
    with pytest.raises(CorpusError, match=f"amr.txt{message}"):
        read(text)


def test_parsed_sentences_are_written_with_ids(nlp, read):
    doc = nlp("그는 의사다. 손을 씻으세요.")
    again = read(format_penman(doc, 7))
    assert [each.user_data["id"] for each in again] == ["doc7.1", "doc7.2"]
    assert [each[:]._.amr for each in again] == [sentence._.amr for sentence in doc.sents]


def test_a_doc_with_no_graphs_is_refused(nlp):
    with pytest.raises(ValueError, match="no AMR graphs"):
        format_penman(nlp.make_doc("그는 의사다."))
