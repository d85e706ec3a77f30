from collections import Counter

import pytest
from spacy.vocab import Vocab

from spacy_koref.corpora.errors import CorpusError
from spacy_koref.corpora.formats.conll2003 import read_conll2003


@pytest.fixture
def entities(tmp_path):
    def entities(content, saved_as="utf8", **options):
        path, losses = tmp_path / "corpus.txt", Counter()
        path.write_bytes(content.encode(saved_as))
        docs = read_conll2003(path, Vocab(), losses=losses, **options)
        return [(doc.text, [(e.text, e.label_) for e in doc.ents]) for doc in docs], dict(losses)

    return entities


@pytest.mark.parametrize("tags", ["I-PER I-PER B-PER I-LOC O", "B-PER I-PER B-PER B-LOC O"])
def test_iob1_and_iob2_give_the_same_entities(entities, tags):
    content = "".join(f"{word} X X {tag}\n" for word, tag in zip("abcde", tags.split()))
    assert entities(content) == ([("a b c d e", [("a b", "PER"), ("c", "PER"), ("d", "LOC")])], {})


@pytest.mark.parametrize("saved_as", ["latin-1", "utf8", "utf-16"])
@pytest.mark.parametrize(
    "content",
    [
        "José B-PER\nvió O\n\nMálaga B-LOC\n",
        "-DOCSTART- -DOCSTART- O\nJosé N B-PER\nvió V O\n-DOCSTART- -DOCSTART- O\nMálaga N B-LOC\n",
        "-DOCSTART- -X- -X- -X- O\n\nJosé x NE I-NC I-PER\nvió x V I-VC O\n\nMálaga x NE O I-LOC\n",
        "José\tB-PER\nvió \t O\n\nMálaga\tB-LOC",
    ],
    ids=["Spanish", "Dutch", "German", "tabs"],
)
def test_layouts_and_encodings(entities, content, saved_as):
    expected = [("José vió", [("José", "PER")]), ("Málaga", [("Málaga", "LOC")])]
    assert entities(content, saved_as) == (expected, {})


def test_latin1_that_is_also_cp949_and_cp949_itself(entities):
    assert "Ávila".encode("latin-1").decode("cp949") != "Ávila"
    assert entities("Ávila B-LOC\n", "latin-1")[0] == [("Ávila", [("Ávila", "LOC")])]
    assert entities("부산 B-LOC\n에 O\n", "cp949")[0] == [("부산 에", [("부산", "LOC")])]
    assert entities("Plzeň O\n", "iso8859-2", encoding="iso8859-2")[0] == [("Plzeň", [])]


def test_an_entity_ends_with_its_sentence(entities):
    assert entities("a I-LOC\n\nb I-LOC\n")[0] == [("a", [("a", "LOC")]), ("b", [("b", "LOC")])]


def test_repairs_are_counted(entities):
    docs, losses = entities("a N B-PER\nb N O\nc N I-LOC\nd O\n")
    assert docs == [("a b c d", [("a", "PER"), ("c", "LOC")])]
    assert losses == {"entities opened by an I tag": 1, "rows with an unusual number of columns": 1}


@pytest.mark.parametrize(
    "row, cause", [("b", "found only 'b'"), ("b NN", "found 'NN'"), ("b S-PER", "found 'S-PER'")]
)
def test_a_bad_row_is_located(entities, row, cause):
    with pytest.raises(CorpusError, match=f"corpus.txt:3: .*{cause}"):
        entities(f"a O\n\n{row}\n")
