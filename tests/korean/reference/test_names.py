import pytest

from spacy_koref.korean.reference import names


@pytest.mark.parametrize(
    ("short", "full", "expected"),
    [
        ("기재부", "기획재정부", True),
        ("복지부", "보건복지부", True),
        ("한전", "한국전력공사", True),
        ("교육부", "보건복지부", False),
        ("공사", "한국전력공사", False),
        ("기재부", "기재부", False),
    ],
)
def test_clipping(short, full, expected):
    assert names.is_clipped_from(short, full) is expected


def test_parts_of_names():
    assert names.split_korean_name("남궁민수") == ("남궁", "민수")
    assert names.split_korean_name("오바마다") is None
    assert names.short_names(("스티브", "잡스")) == {"스티브", "잡스"}
    assert names.without_familiar_suffix("영식이") == "영식"
    assert names.without_familiar_suffix("마사이") == "마사이"


def test_gender_leaning():
    assert names.gender_leaning("박철호") > 0 > names.gender_leaning("박미희")
    assert names.gender_leaning("알렉산더") == 0
