import pytest
from spacy.vocab import Vocab

from spacy_koref.annotation import has_coreference
from spacy_koref.corpora import CorpusError, LossWarning, read_klue_dp, read_klue_ner


def rows(text, tags):
    return "".join(f"{c}\t{tag}\n" for c, tag in zip(text, tags.split(), strict=True))


def test_entities_cut_the_tokens(sample_folder):
    doc = list(read_klue_ner(sample_folder / "klue-ner/dev.tsv", Vocab()))[2]
    assert doc.user_data["id"] == "sample-ner_dev_02"
    assert doc.text == "박서연은 오후 3시에 부산에 닿았다."
    assert [t.text for t in doc] == ["박서연", "은", "오후", "3시", "에", "부산", "에", "닿았다."]
    assert [(e.text, e.label_) for e in doc.ents] == [
        ("박서연", "PS"),
        ("오후 3시", "TI"),
        ("부산", "LC"),
    ]
    assert not doc.has_annotation("DEP") and not has_coreference(doc)


def test_a_sentence_with_no_entity_is_outside_and_not_unknown(read):
    (doc,), _ = read("klue-ner", rows("# 비", "O O O"))
    assert doc.text == "# 비"
    assert doc.has_annotation("ENT_IOB", require_complete=True)


def test_odd_tags_are_repaired_and_counted(read, tmp_path):
    (doc,), losses = read("klue-ner", rows("새 서울  역", "O B-LC I-LC I-LC O B-QT I-OG"))
    assert [(e.text, e.label_) for e in doc.ents] == [("서울", "LC"), ("역", "OG")]
    assert losses == {
        "entities trimmed of whitespace": 1,
        "blank entities dropped": 1,
        "entities opened by an I tag": 1,
    }
    with pytest.warns(LossWarning):
        list(read_klue_ner(tmp_path / "corpus.txt", Vocab()))


def test_arcs_link_eojeols(sample_folder):
    doc = next(read_klue_dp(sample_folder / "klue-dp/dev.tsv", Vocab()))
    assert doc.text == "이도윤은 시장에서 감자를 샀다."
    assert [t.head.i for t in doc] == [3, 3, 3, 3]
    assert [t.dep_ for t in doc] == ["NP_SBJ", "NP_AJT", "NP_OBJ", "ROOT"]
    assert (doc[1].lemma_, doc[1].tag_) == ("시장+에서", "NNG+JKB")
    assert not doc.has_annotation("ENT_IOB")


@pytest.mark.parametrize(
    ("format", "content", "message"),
    [
        ("klue-ner", "가\tO\n나\tX-PS\n", ":2: expected O, B-LABEL"),
        ("klue-ner", "가;O\n", ":1: expected 2 tab-separated columns, found 1"),
        ("klue-ner", '""""\tO\n', ":1: expected one character"),
        ("klue-ner", "## a\t가나\n가\tO\n\n나\tO\n", ":4: rows with no '## id' line"),
        ("klue-ner", "## a\t가\n가\tO\n## b\t나\n나\tO\n", ":3: a comment among"),
        ("klue-dp", "1\t가\t가\tNNG\t2\tNP\n", ":1: head 2 is outside"),
        ("klue-dp", "1\t가\t가\tNNG\t2\tNP\n2\t나\t나\tNP\t1\tNP\n", ":1: .* cycle"),
        ("klue-dp", "1\t가\t가\tNNG\t0\tNP\n3\t나\t나\tNP\t1\tNP\n", ":2: expected word 2"),
    ],
)
def test_errors_name_line_and_cause(read, format, content, message):
    with pytest.raises(CorpusError, match=f"corpus.txt{message}"):
        read(format, content)
