"""Names whose ending says what they are, whatever the model took them for."""

import re

from ..reference.lexicon import NAME_LABELS
from .sheet import Sheet

_COURT = "[가-힣]{2,4}(?:지방|고등|행정|가정|회생)법원"
# Few common nouns are three syllables and one of these.
_SURE_ENDING = "(?<![유운도참])전자|제약|물산|중공업|바이오"
_ENDING = f"{_SURE_ENDING}|식품|건설|증권|은행|테크|소프트|캐피탈|병원"
_ORGANISATION = re.compile(rf"{_COURT}|.{{2,}}(?:{_ENDING}|보험|산업|학교|협회|재단)")
_WORD_WITH_ENDING = re.compile(
    rf"(?<!\w)(?:{_COURT}|(?P<sure>[가-힣]{{3,8}}(?:{_SURE_ENDING}))|[가-힣]{{2,8}}(?:{_ENDING}))"
)
# 오나라, 장나라 and 한나라 are also people's names.
_DYNASTY = re.compile("[하상은주진초연제위촉수당송요금원명청월양노]나라")


def mark_endings(sheet: Sheet) -> None:
    for start, end, label in sheet.entities():
        if label == "PS" and (kind := label_by_ending(sheet.word(start, end))):
            sheet.put(start, end, kind)
    for found in _WORD_WITH_ENDING.finditer(sheet.text):
        start, end = sheet.tokens(*found.span())
        ends_word = sheet.starts_word(end) or not sheet.tags[end].startswith(("N", "X"))
        if not ends_word or sheet.word(start, end) != found[0]:
            continue
        # A predicate inside a word is coined: 푸른|결|식품, but 냉동|식품
        is_coined = not {"NNP", "VA", "VV"}.isdisjoint(sheet.tags[start:end])
        is_free = all(sheet.label(index) not in NAME_LABELS for index in range(start, end))
        if is_free and (is_coined or found["sure"]):
            sheet.put(start, end, "OG")


def label_by_ending(name: str) -> str:
    if _ORGANISATION.fullmatch(name):
        return "OG"
    return "LC" if _DYNASTY.fullmatch(name) else ""
