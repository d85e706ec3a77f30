"""Where a person's name begins and ends."""

import re

from ..reference.lexicon import PERSON_NOUNS, SURNAMES, TITLES
from ..tokens.forms import MASKED_NAME
from ..tokens.names import FULL_NAME, GIVEN_NAME
from ..wordlist import words
from .sheet import Sheet

_MASKED_NAME = re.compile(MASKED_NAME, re.VERBOSE)
# What rulings and contracts put before a name.
PARTIES = words(
    """원고 피고 피고인 피해자 증인 청구인 피청구인 신청인 피신청인 채권자 채무자 참가인 소외 공소외
    청구외 상대방 임대인 임차인 매도인 매수인 보증인 대리인 담당자 예금주 고소인 고발인"""
)
_OFFICE_TITLES = words(
    "대리 과장 차장 부장 팀장 실장 주임 상무 전무 선생 사원 사장 기자 판사 변호사"
)
# Before an office title these are surnames, whatever else they can mean. 전, 현 and 한 are not.
_PLAIN_SURNAMES = frozenset(
    "김이박최정강조윤장임오서신권황안송류유홍문양손배백허남심노하곽우차구고"
)
# Few other proper nouns begin with these.
_SURE_SURNAMES = "김박최류권윤황송홍허곽손임"
_COMMON_CALLS = PERSON_NOUNS | words("자기 여보 인간 세상 세월 아가 사랑 청춘 중생 화상 병신")
# These also end names: 알리 왕, 세종 대왕, 찰리 양.
_TITLES = (TITLES - {"대왕", "왕", "왕후", "황후"}) | {"헌터", "쌤", "선배", "매니저"}
_WORK_MARKS = ("《》", "〈〉", "『』")
_NO_NAMES = PARTIES | words("시누이 새언니 올케 손주 노모 조합원 건축주")
# A body's head, as press releases name one: 산림청(청장 박도윤)
_HEAD_TITLE = "장관|[청처원사회총]장|위원장|이사장|대표(?:이사)?"
_HEAD = re.compile(rf"(?<=\w)\((?:{_HEAD_TITLE}) ?[: ] ?({FULL_NAME.pattern})[),]")


def mark_people(sheet: Sheet) -> None:
    for found in _HEAD.finditer(sheet.text):
        sheet.put(*sheet.tokens(*found.span(1)), "PS")
    for entity in sheet.entities():
        if entity.label == "PS" and _is_no_name(sheet, entity.start, entity.end):
            sheet.put(entity.start, entity.end)
        elif entity.label == "PS":
            _trim(sheet, entity.start, entity.end)
    forms, tags = sheet.forms, sheet.tags
    for index in range(sheet.length):
        form, following = forms[index], forms[index + 1]
        if following in _TITLES and len(form) < 3:
            is_free = sheet.entity_at[index] in (
                None,
                (index, index + 2, "OG"),
                (index, index + 2, "LC"),
            )
            if is_free and _is_short_name(sheet, index):
                sheet.put(index, index + 1, "PS")
        elif following in ("아", "야"):
            _mark_called(sheet, index + 1)
        elif tags[index] == "NNP" and sheet.label(index) != "PS" and _is_name(sheet, index):
            sheet.put(index, index + 1, "PS")


def _is_no_name(sheet: Sheet, start: int, end: int) -> bool:
    """A work's title, or a word for a role: 《맹자》, 매수인."""
    is_work = sheet.forms[start - 1] + sheet.forms[end] in _WORK_MARKS
    return is_work or sheet.word(start, end) in _NO_NAMES


def _trim(sheet: Sheet, start: int, end: int) -> None:
    """Take titles and a vocative particle off a name's end."""
    last = end
    while last - 1 > start and (sheet.tags[last - 1] == "JKV" or sheet.forms[last - 1] in _TITLES):
        last -= 1
    if last == end:
        return
    # In a name that Kiwi has cut, a syllable may only look like a title or a particle: 김태|양
    name, cut = sheet.word(start, last), sheet.forms[last]
    is_whole = FULL_NAME.fullmatch(name) or (
        GIVEN_NAME.fullmatch(name) and name[0] not in "김이박최"
    )
    if is_whole or cut in "씨님" or (len(cut) > 1):
        sheet.put(start, last, "PS")


def _is_short_name(sheet: Sheet, index: int) -> bool:
    """The surname or initial before a title: 박 대리, A씨."""
    form, title = sheet.forms[index], sheet.forms[index + 1]
    if sheet.forms[index - 1].isalnum() and not sheet.starts_word(index):
        return False
    if form.isascii():
        return len(form) == 1 and form.isupper() and title == "씨"
    if form in _PLAIN_SURNAMES and title in _OFFICE_TITLES:
        return True
    is_apart = sheet.starts_word(index + 1) or title == "씨"
    return is_apart and form in SURNAMES and sheet.tags[index] == "NNP"


def _is_name(sheet: Sheet, index: int) -> bool:
    form, following = sheet.forms[index], sheet.forms[index + 1]
    if _MASKED_NAME.fullmatch(form):
        return True
    if _is_partys_name(sheet, index):
        return True
    if not FULL_NAME.fullmatch(form):
        return False
    if following == "씨" or (following in _OFFICE_TITLES and sheet.label(index) != "OG"):
        return True
    stands_alone = sheet.starts_word(index) and sheet.tags[index + 1].startswith(("J", "VCP"))
    is_likely = following in ("님", "입니다") or (stands_alone and form[0] in _SURE_SURNAMES)
    return is_likely and not sheet.label(index)


def _is_partys_name(sheet: Sheet, index: int) -> bool:
    """원고 구본의, 매도인: 구본의. Kiwi reads some parties as two morphemes."""
    form = sheet.forms[index]
    if len(form) != 3 or form[0] not in SURNAMES or form in _NO_NAMES or sheet.label(index):
        return False
    end = index - (sheet.forms[index - 1] == ":")
    return any(sheet.word(max(end - size, 0), end) in PARTIES for size in (1, 2))


def _mark_called(sheet: Sheet, end: int) -> None:
    """The given name before 아 or 야, even if it is also a common word: 보람아."""
    start = end - 1
    if start > 0 and not sheet.starts_word(start) and len(sheet.forms[start]) == 1:
        start -= 1
    name = sheet.word(start, end)
    is_sure = sheet.tags[end] == "JKV" or (sheet.tags[start] == "NNP" and not sheet.label(start))
    if (
        is_sure
        and GIVEN_NAME.fullmatch(name)
        and name not in _COMMON_CALLS
        and sheet.label(start) != "PS"
    ):
        sheet.put(start, end, "PS")
