import pytest
from spacy.vocab import Vocab

from spacy_koref.annotation import get_clusters, get_scope, get_speakers, has_coreference
from spacy_koref.corpora import CorpusError, format_conllu, read_conllu


def row(number, form, misc="_", head="_", dep="_", pos="_"):
    return f"{number}\t{form}\t_\t{pos}\t_\t_\t{head}\t{dep}\t_\t{misc}\n"


def chain_texts(doc):
    return [[mention.text for mention in chain] for chain in get_clusters(doc)]


def test_a_treebank_gives_one_doc_a_sentence(sample_folder):
    path = sample_folder / "ud-korean-gsd/dev.conllu"
    docs = list(read_conllu(path, Vocab()))
    assert [doc.user_data["id"] for doc in docs] == ["dev-s1", "dev-s2", "dev-s3", "dev-s4"]
    assert docs[0].text == "이도윤은 시장에서 감자를 샀다."
    assert [t.dep_ for t in docs[0]] == ["nsubj", "obl", "obj", "ROOT", "punct"]
    assert not has_coreference(docs[0]) and not docs[0].has_annotation("ENT_IOB")
    assert not next(read_conllu(path, Vocab(), syntax=False)).has_annotation("DEP")
    written = "".join(format_conllu(doc).split("\n", 1)[1] for doc in docs)
    assert written == path.read_text(encoding="utf8")


def test_corefud_documents(sample_folder):
    doc = list(read_conllu(sample_folder / "ecmt/train.conllu", Vocab(), scope="names"))[4]
    assert chain_texts(doc) == [
        ["한빛대학교 도서관은", "이 도서관을"],
        ["한빛대학교", "한빛대학교를"],
        ["2003년에"],
        ["이도윤이", "그는"],
    ]
    assert get_scope(doc) == "names"
    assert len(list(doc.sents)) == 3


def test_spacing_and_speakers(read):
    first = row(1, "네", r"SpacesAfter=\s\s\s\n", 0, "root")
    second = row(1, "왜", "SpacesAfter=\xa0", 2, "advmod") + row(2, "요", "_", 0, "root")
    (doc,), _ = read("conllu", f"# newdoc\n# speaker = 민준\n{first}\n# speaker = 서연\n{second}")
    assert doc.text == "네\n왜 요"
    assert [t.head.i for t in doc] == [0, 0, 3, 3]
    assert [sentence.text for sentence in doc.sents] == ["네\n", "왜 요"]
    assert get_speakers(doc) == ["민준", None, "서연", "서연"]


def test_multiword_tokens(read):
    english = row("1-2", "don't") + row(1, "do") + row(2, "n't")
    spanish = row("3-4", "del", "SpaceAfter=No") + row(3, "de") + row(4, "el") + row(5, "!")
    (doc,), _ = read("conllu", english + spanish)
    assert doc.text == "don't de el!"


def test_empty_nodes_and_discontinuous_mentions_are_counted(read):
    content = row(1, "a", "Entity=(e1[1/2]--1)") + row("1.1", "_", "Entity=(e2--1)") + row(2, "b")
    content += row(3, "c", "Entity=(e1[2/2]--1)") + row(4, "d", "Entity=(e2--1)")
    (doc,), losses = read("conllu", content)
    assert chain_texts(doc) == [["a b c"], ["d"]]
    assert losses == {
        "mentions of empty nodes dropped": 1,
        "gaps in discontinuous mentions filled": 1,
    }


def test_the_header_says_which_field_is_the_id(read):
    content = row(1, "a", "Entity=(person-1") + row(2, "b", "Entity=1)(person-2)")
    (doc,), _ = read("conllu", "# global.Entity = etype-GRP\n" + content)
    assert chain_texts(doc) == [["a b"], ["b"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (row(1, "a") + row(2, "b", "Entity=(e1--1"), ":2: .*'e1' is opened but never closed"),
        (row(1, "a", "Entity=e1)"), ":1: .*'e1' is closed but was never opened"),
        (row(1, "a", "Entity=e1"), ":1: cannot read the brackets"),
        (row(1, "a", pos="NNG"), ":1: 'NNG' is not a Universal"),
        (row(1, "a", head=0) + row(2, "b"), ":2: the head must be a whole number"),
        (row(1, "a", head=1), ":1: .* cycle"),
        (row(1, "a") + "\n" + row(2, "b"), ":3: expected word 1, found 2"),
        (row(1, "a").replace("\t", " "), ":1: expected 10 tab-separated columns"),
    ],
)
def test_errors_name_line_and_cause(read, content, message):
    with pytest.raises(CorpusError, match=f"corpus.txt{message}"):
        read("conllu", content)
