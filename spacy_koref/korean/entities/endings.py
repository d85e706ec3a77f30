"""Names whose ending says what they are, whatever the model took them for."""

import re

from .sheet import Sheet

_COURT = re.compile(r"[가-힣]{2,4}(?:지방|고등|행정|가정|회생)법원")
_ORGANISATION = re.compile(
    r".{2,}(?:전자|제약|식품|건설|물산|증권|은행|보험|산업|테크|병원|학교|협회|재단)"
)
# 오나라, 장나라 and 한나라 are also people's names.
_DYNASTY = re.compile("[하상은주진초연제위촉수당송요금원명청월양노]나라")


def mark_endings(sheet: Sheet) -> None:
    for start, end, label in sheet.entities():
        if label == "PS" and (kind := label_by_ending("".join(sheet.forms[start:end]))):
            sheet.put(start, end, kind)
    for index, form in enumerate(sheet.forms):
        is_word = sheet.tags[index] == "NNP" and not sheet.label(index)
        if is_word and _COURT.fullmatch(form):
            sheet.put(index, index + 1, "OG")


def label_by_ending(name: str) -> str:
    if _COURT.fullmatch(name) or _ORGANISATION.fullmatch(name):
        return "OG"
    return "LC" if _DYNASTY.fullmatch(name) else ""
