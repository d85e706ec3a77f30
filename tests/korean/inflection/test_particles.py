import unicodedata

import pytest

from spacy_koref.korean.inflection import attach_particle

FORMS = """
은/는 이/가 을/를 과/와 으로/로 이나/나 이랑/랑 아/야 이다/다 이었다/였다 이었습니다/였습니다
이라고/라고 이라는/라는 이란/란 이라도/라도 이에요/예요 이어서/여서 으로는/로는 으로서도/로서도
으로부터/로부터 과의/와의 과는/와는 이랑은/랑은 은커녕/는커녕 이야말로/야말로 이든지/든지
"""


@pytest.mark.parametrize("pair", FORMS.split())
def test_either_form_becomes_the_one_that_fits(pair):
    closed, opened = pair.split("/")
    for particle in (closed, opened):
        assert attach_particle("김민준", particle) == closed
        assert attach_particle("최민호", particle) == opened


def test_final_rieul_is_a_consonant_except_before_ro():
    forms = [attach_particle("서울", particle) for particle in ("으로", "으로는", "는", "와", "다")]
    assert forms == ["로", "로는", "은", "과", "이다"]


@pytest.mark.parametrize(
    "other",
    ["", "의", "에게는", "도", "만을", "인", "입니다", "가방", "은행", "나라", "이야기", "is"],
)
def test_other_strings_are_unchanged(other):
    assert attach_particle("김민준", other) == attach_particle("최민호", other) == other


def test_an_optional_copula_is_added_but_not_removed():
    assert attach_particle("김민준", "지만") == "이지만"
    assert attach_particle("최민호", "이지만") == "이지만"


def test_the_tag_tells_the_copula_from_particles():
    assert attach_particle("민준", "야", tag="VCP+EF") == "이야"
    assert attach_particle("민준", "야", tag="JX") == "이야"
    assert attach_particle("민준", "야", tag="JKV") == "아"
    assert attach_particle("민호", "이야") == "야"
    assert attach_particle("민준", "로구나", tag="VCP+EF") == "이로구나"
    assert attach_particle("민준", "인데", tag="VCP+EC") == "인데"


@pytest.mark.parametrize(
    "noun, topic, direction",
    [
        ("갤럭시 S3", "은", "으로"),
        ("아폴로 11", "은", "로"),
        ("윈도 10", "은", "으로"),
        ("1,000,000,000,000", "는", "로"),
        ("시즌 ２", "는", "로"),
        ("50%", "는", "로"),
        ("IBM", "은", "으로"),
        ("LG", "는", "로"),
        ("KTL", "은", "로"),
        ("Google", "은", "로"),
        ("Samsung", "은", "으로"),
        ("SAMSUNG", "은", "으로"),
        ("iPhone", "은", "으로"),
        ("Facebook", "은", "으로"),
        ("Microsoft", "는", "로"),
        ("Naver", "는", "로"),
        ("삼성전자(Samsung)", "는", "로"),
        ("김민준 (金敏俊, 1980(?)~)[2]", "은", "으로"),
        ("《무정》", "은", "으로"),
        ("(주)한빛", "은", "으로"),
        ("[토지]", "는", "로"),
        ("'서울'", "은", "로"),
        ("ㄱ", "은", "으로"),
    ],
)
def test_nouns_that_do_not_end_in_a_syllable(noun, topic, direction):
    for particle in ("은", "는"):
        assert attach_particle(noun, particle) == topic
    for particle in ("로", "으로"):
        assert attach_particle(noun, particle) == direction


@pytest.mark.parametrize("noun", ["", "金", "?!"])
def test_an_unknown_sound_changes_nothing(noun):
    assert [attach_particle(noun, particle) for particle in "은는"] == ["은", "는"]


def test_decomposed_text_stays_decomposed():
    noun, particle, wanted = (unicodedata.normalize("NFD", text) for text in ("민준", "는", "은"))
    assert attach_particle(noun, particle) == wanted
    assert attach_particle(noun, "는") == "은"
