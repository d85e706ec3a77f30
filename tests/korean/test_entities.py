import re
import unicodedata

import pytest
import spacy

from spacy_koref.korean.entities.rules import correct_entities

LABELS = ("PS", "LC", "OG", "DT", "TI", "QT")
MARK = re.compile(r"<([^<>]+):([A-Z]{2})>")
CASES = """
피고는 <2021. 11. 3.:DT> 이를 거절하였다.
<2020.07.09:DT> <오전 9:05:TI>경 사고가 났다.
기간은 <2022-01-31:DT>부터 <2023. 2.:DT>까지이다.
일시: <2024. 3. 8.:DT>(금) <18:30:TI>
판결은 2017다12345 사건이다.
번호는 010-0000-0000, 031)000-0000, 000-00-00000입니다.
(2) 코로나19가 퍼졌다.
<주식회사 가람식품:OG>은 <(주)다온테크:OG>와 계약을 맺었다.
피고 <새롬건설 주식회사:OG>는 <태양물산㈜:OG>에 돈을 주었다.
<주식회사 대성바이오:OG> 대표이사 <김민수:PS>
주식회사 설립은 어렵다.
그는 <上海:LC>에서 <東京:LC>으로 갔다.
<英:LC>, 금리 인상 결정
회의 中 전화가 왔다.
<하준:PS>아 숙제 다 했니?
고마워 <보람:PS>아
<최:PS> 주임은 <오:PS> 과장에게 보고했다.
<정상의:PS>는 <김나은:PS>을 만났다.
<김○○:PS>은 <이○현:PS>에게 돈을 주었다.
소를 냈다(<대전고등법원:OG> 2021나00000).
소를 냈다(<창원지방법원 통영지원:OG> 2016가합00000).
처분을 받았다(<서울북부지방검찰청:OG> 2018년 형제00000호).
원서는 <4월 2일:DT> <18:00:TI>까지 낸다.
집회는 <2016. 10. 29.:DT> <오후 3시:TI>에 열렸다.
<美:LC>·<中:LC> 무역 갈등이 커졌다.
매도인: <길영도:PS> (인)
피고 <함정자:PS>로부터 돈을 받았다.
""".strip().splitlines()


@pytest.mark.parametrize("case", CASES)
def test_the_bundles_entities(bundle, case):
    wanted = MARK.findall(case)
    found = [(entity.text, entity.label_) for entity in bundle(MARK.sub(r"\1", case)).ents]
    assert found == wanted


def test_decomposed_text_has_the_same_entities(bundle):
    text = MARK.sub(r"\1", "\n".join(CASES))
    composed, decomposed = bundle.pipe([text, unicodedata.normalize("NFD", text)])
    assert [(e.start, e.end, e.label_) for e in decomposed.ents] == [
        (e.start, e.end, e.label_) for e in composed.ents
    ]


@pytest.mark.parametrize("text", ["요한복음 3:16을 읽었다.", "물과 1:10 비율로 섞는다."])
def test_a_verse_or_a_ratio_is_no_time(korean, text):
    assert correct_entities(korean(text), [], LABELS) == []


def test_a_range_of_years_is_no_identifier(korean):
    assert correct_entities(korean("1592-1598"), [(0, 1, "DT")], LABELS) == [(0, 1, "DT")]


def test_a_title_is_taken_off_a_name(korean):
    assert correct_entities(korean("박 대리가 왔다."), [(0, 2, "PS")], LABELS) == [(0, 1, "PS")]


def corrected(korean, text, guess, label):
    doc = korean(text)
    span = doc.char_span(start := text.index(guess), start + len(guess))
    found = correct_entities(doc, [(span.start, span.end, label)], LABELS)
    return [(doc[start:end].text, label) for start, end, label in found]


@pytest.mark.parametrize(
    ("case", "label"),
    [
        ("<누리은행:OG> 000000-01-000000", "OG"),
        ("010-0000-0000 <김민수:PS>", "PS"),
        ("계좌 000000-01-000000", "OG"),
        ("<다음 주 금요일:DT> <14:00:TI>", "DT"),
        ("<2024년 3월 5일:DT>(화) <10:00:TI>", "TI"),
        ("<2024. 3. 5.:DT> <15시 30분:TI>", "TI"),
        ("<10:00:TI>~<12:00:TI>", "DT"),
    ],
)
def test_what_the_model_ran_into_a_number_is_kept(korean, case, label):
    text = MARK.sub(r"\1", case)
    assert corrected(korean, text, text, label) == MARK.findall(case)


@pytest.mark.parametrize(
    ("word", "label"),
    [("세림제약", "OG"), ("청나라", "LC"), ("장나라", "PS"), ("매수인", None), ("시누이", None)],
)
def test_a_word_that_is_no_persons_name(korean, word, label):
    assert corrected(korean, f"{word}의 것이다.", word, "PS") == ([(word, label)] if label else [])


@pytest.mark.parametrize(
    ("text", "guess", "label", "wanted"),
    [
        ("신청(2022아0000)을 했다.", "2022아0000", "DT", []),
        ("명령(2018차전0000호)이 났다.", "2018차전0000호", "QT", []),
        ("2019년3월에 왔다.", "2019년3월", "DT", [("2019년3월", "DT")]),
        ("2000만5000원이다.", "2000만5000원", "QT", [("2000만5000원", "QT")]),
        ("가람동 512-38 일원", "512-38", "DT", []),
        ("합계 318,420", "318,420", "DT", [("318,420", "QT")]),
        ("새벽 두 시, 비가 왔다.", "두 시", "QT", [("새벽 두 시", "TI")]),
        ("세 시에 만나자.", "세 시", "QT", [("세 시", "TI")]),
        ("두 시를 하나로 묶었다.", "두 시", "QT", [("두 시", "QT")]),
        ("영화 《아무르》를 보았다.", "아무르", "PS", []),
        ("산림청(청장 한도진)은", "한도진", "OG", [("한도진", "PS")]),
        ("피고 주식회사 ○○의 대표이사", "주식회사 ○○의", "OG", [("주식회사 ○○", "OG")]),
    ],
)
def test_the_form_outweighs_the_models_guess(korean, text, guess, label, wanted):
    assert corrected(korean, text, guess, label) == wanted


@pytest.mark.parametrize(
    "case",
    [
        "<맑은샘식품:OG>이 라면을 냈다.",
        "<달빛나루전자:OG>에 합격했다.",
        "냉동식품과 성장촉진유전자, 보증보험증권은 다르다.",
        "초보운전자가 요양병원에 갔다.",
    ],
)
def test_a_company_that_the_model_missed(korean, case):
    doc = korean(MARK.sub(r"\1", case))
    found = [
        (doc[start:end].text, label) for start, end, label in correct_entities(doc, [], LABELS)
    ]
    assert found == MARK.findall(case)


@pytest.mark.parametrize(
    ("text", "names"),
    [("보증인 구본의는 서명했다.", ["구본의"]), ("피고 소유의 땅이다.", []), ("원고 고소인은", [])],
)
def test_the_name_after_a_party(korean, text, names):
    doc = korean(text)
    assert [doc[start:end].text for start, end, _ in correct_entities(doc, [], LABELS)] == names


def test_a_users_label_is_left_alone_and_no_unknown_label_is_added(korean):
    doc = korean("010-0000-0000 14:00")
    assert correct_entities(doc, [(0, 1, "PHONE")], [*LABELS, "PHONE"]) == [
        (0, 1, "PHONE"),
        (1, 2, "TI"),
    ]
    assert correct_entities(doc, [], ["PHONE"]) == []


def test_a_new_tagger_has_no_rules():
    assert spacy.blank("en").add_pipe("koref_ner").rules is None
