"""A name beside 주식회사, ㈜ or (주) is a company's, and includes that word."""

import re

from ..reference.lexicon import PERSON_NOUNS, TITLES
from ..tokens.forms import COMPANY_SIGN
from ..tokens.names import FULL_NAME
from ..wordlist import words
from .people import PARTIES
from .sheet import Sheet

_LEGAL_FORM = re.compile(
    rf"{COMPANY_SIGN}|(?:주식|유한책임|유한|합자|합명)회사|(?:사단|재단|학교|의료|사회복지|법무)법인"
)
_LOOSE_TAGS = ("J", "E", "VCP")
_WORD_BREAKS = words("SF SP SS SSO SSC SE SO SB _SP")
_PARTICLES = words("이 가 은 는 을 를 의 와 과 에")
_JOINED = 4
_PROPER_TAGS = ("NNP", "SL", "SH", "SW")
# Words that stand beside a legal form and name nothing.
_COMMON_WORDS = (
    PERSON_NOUNS
    | TITLES
    | PARTIES
    | words(
        """갑 을 병 일반 외국 국내 해외 상장 비상장 소규모 대규모 민간 영리 비영리 해당 기존 신설
        현재 설립 형태 제도 전환 변경 등기 정관 주주 주주총회 이사회 주식 지분 자본금 감사 임원
        임직원 명의 소속 소유 운영 경영 해산 청산 합병 분할 인수 구조 조직 체제 방식 개념 기준 요건
        종류 차이 본점 본사 측 등 및 또는 중 간 내 외 상대 관련 자체 형식 법인 회사 기업 업체
        자회사 계열사 이하 당시 이후 최근 오늘 어제 올해"""
    )
)


def mark_companies(sheet: Sheet) -> None:
    reached = 0
    for found in _LEGAL_FORM.finditer(sheet.text):
        start, end = sheet.tokens(*found.span())
        if start < reached:
            continue
        first, last = _name_before(sheet, start, reached), _name_after(sheet, end)
        before, after = _likeness(sheet, first, start), _likeness(sheet, end, last)
        # What is written without a space belongs together.
        is_inside = sheet.offsets[start] < found.start()
        if is_inside or (first < start and not sheet.starts_word(start)):
            before += _JOINED
        is_sign = len(found[0]) < 4
        if (is_sign and end < last and not sheet.starts_word(end)) or sheet.offsets[
            end
        ] > found.end() + 1:
            after += _JOINED
        if after > 0 and after >= before:
            sheet.put(start, reached := last, "OG")
        elif before > 1:
            sheet.put(
                start if is_inside and sheet.starts_word(start) else first, reached := end, "OG"
            )


def _name_before(sheet: Sheet, end: int, floor: int) -> int:
    start = end
    while start > floor and sheet.tags[start - 1] not in _WORD_BREAKS:
        start -= 1
        if sheet.starts_word(start):
            break
    if start == end or (sheet.starts_word(end) and sheet.tags[end - 1].startswith(_LOOSE_TAGS)):
        return end
    entity = sheet.entity_at[start]
    if entity and entity.label == "OG" and sheet.forms[entity.start] not in _COMMON_WORDS:
        return max(min(start, entity.start), floor)
    return start


def _name_after(sheet: Sheet, start: int) -> int:
    if sheet.tags[start].startswith(_LOOSE_TAGS):
        return start
    end = start
    while end < sheet.length and (sheet.tags[end] not in _WORD_BREAKS or sheet.forms[end] == "&"):
        end += 1
        if sheet.starts_word(end):
            break
    while end > start and sheet.tags[end - 1].startswith(_LOOSE_TAGS):
        end -= 1
    # After a mask, Kiwi takes a particle for a noun: ○○의
    is_masked = end - start > 1 and sheet.tags[end - 2] == "SW"
    return end - (is_masked and sheet.forms[end - 1] in _PARTICLES)


def _likeness(sheet: Sheet, start: int, end: int) -> int:
    """How much the tokens look like a company's name, from 0 to 3."""
    word, tags = sheet.word(start, end), sheet.tags[start:end]
    if not word or word in _COMMON_WORDS or sheet.label(end - 1) in ("DT", "TI", "QT"):
        return 0
    if tags[-1].startswith(("V", "XSV", "XSA", "M", "NP", "NNB")):
        return 0
    if FULL_NAME.fullmatch(word) and sheet.label(start) == "PS" and sheet.forms[end] in TITLES:
        return 0
    if sheet.label(end - 1) == "OG":
        return 3
    if any(tag in _PROPER_TAGS for tag in tags):
        return 2 if sheet.label(end - 1) == "LC" else 3
    return 2 if len(word) > 2 else 1
