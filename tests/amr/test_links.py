"""Names in graphs: whom they link to, and that they stay whole."""

import pytest

from spacy_koref.amr.graph import Graph, Node
from spacy_koref.amr.links import is_full_name, without_doubtful_links
from spacy_koref.amr.sentence import read_sentence


def links(doc):
    return [link.target for sent in doc.sents for link in sent._.amr.attributes(role=":wiki")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("최씨는 사기 혐의로 구속됐다.", ["-"]),
        ("문 교수가 조 과장을 만났다.", ["-", "-"]),
        ("김선영은 노래했다.", ["-"]),
        ("김○○은 노래했다.", ["-"]),
        ("한빛전자는 새 공장을 지었다.", ["-"]),
        ("강감찬은 서울에서 태어났다.", ['"강감찬"', '"서울특별시"']),
    ],
)
def test_a_link_is_known_and_a_persons_is_for_a_full_name(bundle, text, expected):
    assert sorted(links(bundle(text))) == expected


def test_a_surname_has_no_link_without_the_entity_tagger(bundle):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(bundle.get_pipe("amr").cfg, "reads", [])  # spares its one warning
        assert links(bundle("최씨는 구속됐다.", disable=["ner", "coref"])) == ["-"]


def test_the_taggers_person_counts_whatever_the_concept(bundle):
    sentence = read_sentence(bundle("한 씨가 왔다.")[:])
    node = Node("country", name=("한",), wiki='"대한민국"', span=(0, 1))
    assert without_doubtful_links(Graph((node,)), sentence).nodes[0].wiki == "-"


@pytest.mark.parametrize(
    ("name", "title", "expected"),
    [
        ("김도윤", "김도윤", True),
        ("Ann Lee", "Ann_B._Lee", True),
        ("Lee", "Ann_Lee", False),
        ("도윤", "김도윤", False),
        ("김 대표", "김도윤", False),
        ("김", "김", False),
        ("Ann Lee", "Ann_Lee_(singer)", False),
    ],
)
def test_full_names(name, title, expected):
    assert is_full_name(tuple(name.split()), title) == expected


def test_a_new_name_gets_no_title_from_any_parser(trained):
    nlp, _ = trained
    assert set(links(nlp("김민준은 대구에서 태어났다."))) <= {"-"}


@pytest.mark.parametrize("name", ["한빛 전자", "푸른 숲 건설", "부산 은행"])
def test_a_recognised_name_stays_whole(bundle, name):
    doc = bundle.make_doc(f"{name}에 벌금을 선고했다.")
    doc.ents = [doc.char_span(0, len(name), "OG")]
    graph = bundle(doc)[:]._.amr
    assert [word.target for word in graph.attributes() if word.role.startswith(":op")] == [
        f'"{word}"' for word in name.split()
    ]
