"""Dates and clock times, and the numbers that only look like them."""

import re

from ..reference.lexicon import NAME_LABELS
from ..tokens.forms import CASE_NUMBER, DATE, TIME
from ..wordlist import words
from .endings import label_by_ending
from .sheet import Sheet

_DATE = re.compile(rf"(?=[0-9]){DATE}", re.VERBOSE)
_TIME = re.compile(rf"(?=[0-9]){TIME}(?:[ ]?(?i:[ap]m)(?![A-Za-z]))?")
_TIMES_OF_DAY = words("오전 오후 새벽 아침 낮 저녁 밤 AM PM am pm")
# Verses, ratios and scores are written as times are.
_BEFORE_RATIO = re.compile(
    r"(?:복음|[세굽위수명]기|[마야]서|시편|잠언|비율|축척|스코어|점수|세트)[은는이가을를]? $"
)
_AFTER_RATIO = re.compile(r"의? ?(?:비율|축척|승|패|으?로 (?:이[겼기긴겨]|졌|꺾|승|패|앞|희석|섞))")
# Between two numbers, anything else is the code of a kind of case.
_UNIT = "[년월일시분조억만천백원대개명동호번회와및]|학년|시즌|에서|부터"
_IDENTIFIER = re.compile(
    rf"""(?=[0-9+(])(?:{CASE_NUMBER}|(?<![0-9A-Za-z])(?<![0-9][.,])(?:
        (?:\+[0-9]{{1,3}}[-. ]?[0-9]{{1,2}}|\(?0[0-9]{{1,3}})
            (?:\)[ ]?|[-. ])?[0-9]{{3,4}}[-. ]?[0-9]{{4}}
        |[0-9]{{2,3}}[가나다라마거너더러머버서어저고노도로모보소오구누두루무부수우바사아자하허]
            [ ]?[0-9]{{4}}(?![년원명개])
        |(?:19|20)[0-9]{{2}}(?:년?[ ]?(?:형제|고?불항|진정)[ ]?제?|(?!{_UNIT})[가-힣]{{1,3}})
            [0-9]+(?![0-9]|[ ]?[명건]|[년월일만억천원])호?
        |(?P<groups>[0-9]{{1,8}}(?:-[0-9*xX○]{{1,8}}){{1,4}})
        |[0-9]{{10,}}(?![ ]?[원명개])
    )(?![0-9]))""",
    re.VERBOSE,
)
_MARKER = re.compile(
    r"(?m)(?:^[ ]{0,20}|(?<=[.?!] ))(\([0-9]{1,2}\)|[0-9]{1,2}(?:-[0-9]{1,2})*[.)])(?= )"
)
_LOT = re.compile(r"(?<=[동리로길] )[0-9]{1,4}-[0-9]{1,3}")
_AMOUNT = re.compile(r"[0-9]{1,3}(?:,[0-9]{3})+")
_HOUR = re.compile(r"(?:열?[한두]|세|네|다섯|여섯|일곱|여덟|아홉|열) ?시")
_AFTER_HOUR = words("에 까지 부터 쯤 경")
_DISEASE = re.compile(r"(?:코로나|(?i:covid))[- ]?(19)(?![0-9])")
_SHARES = re.compile(
    r"(?:주식|[통선]주|신주) ([0-9,]+주)|(?<![0-9,])([0-9][0-9,]{2,12}주)(?![년간일기차째])"
)
# What a date or a time is still, once a number is cut out of it.
_REMAINDERS = {
    "TI": re.compile(r".*(?:[0-9] ?(?:시(?: 반)?|분|초)|정오|자정)(?!간)"),
    "DT": re.compile(r".*(?:[0-9] ?[년월일]|[0-9]/[0-9]+|요일|오늘|어제|내일|모레|[이그 음]날)"),
}


def mark_numbers(sheet: Sheet) -> None:
    text = sheet.text
    for found in _IDENTIFIER.finditer(text):
        start, end = sheet.tokens(*found.span())
        if not (found["groups"] and _is_range_or_date(found[0], sheet.forms[end], sheet.tags[end])):
            _cut_out(sheet, start, end)
    for pattern in (_MARKER, _DISEASE):
        for found in pattern.finditer(text):
            start, end = sheet.tokens(*found.span(1))
            if all(entity.end <= end for entity in sheet.entity_at[start:end] if entity):
                sheet.put(start, end)
    for found in _SHARES.finditer(text):
        start, end = sheet.tokens(*found.span(found.lastindex or 0))
        if sheet.label(start) == "DT":
            sheet.put(start, end, "QT")
    _correct_labels(sheet)
    for found in _DATE.finditer(text):
        start, end = sheet.tokens(*found.span())
        _cut_out(sheet, start - (sheet.forms[start - 1] == "지난"), end, "DT")
    for found in _TIME.finditer(text):
        start, end = sheet.tokens(*found.span())
        is_named = sheet.forms[start - 1] in _TIMES_OF_DAY
        if is_named or not _is_ratio(found):
            _cut_out(sheet, start - is_named, end, "TI")
        elif sheet.label(start) in ("DT", "TI"):
            sheet.put(start, end, "QT")


def _correct_labels(sheet: Sheet) -> None:
    """가람동 512-38 and 318,420 are no dates, and the 두 시 of 두 시에 is no quantity."""
    for start, end, label in sheet.entities():
        first, last = sheet.offsets[start], sheet.offsets[end - 1] + len(sheet.forms[end - 1])
        if label == "DT" and _LOT.fullmatch(sheet.text, first, last):
            sheet.put(start, end)
        elif label == "DT" and _AMOUNT.fullmatch(sheet.text, first, last):
            sheet.put(start, end, "QT")
        elif label == "QT" and _HOUR.fullmatch(sheet.text, first, last):
            is_named = sheet.forms[start - 1] in _TIMES_OF_DAY
            if is_named or sheet.forms[end] in _AFTER_HOUR:
                sheet.put(start - is_named, end, "TI")


def _cut_out(sheet: Sheet, start: int, end: int, label: str = "") -> None:
    """Label a number, and keep what the model ran into it: 서울고등법원 2023노0000, 8일 17:00."""
    before, after = sheet.entity_at[start], sheet.entity_at[end - 1]
    sheet.put(start, end, label)
    if before and before.start < start and not sheet.label(before.start):
        _keep(sheet, before.start, start, before.label)
    if after and end < after.end and not sheet.label(end):
        _keep(sheet, end, after.end, after.label)


def _keep(sheet: Sheet, start: int, end: int, label: str) -> None:
    kept = [i for i in range(start, end) if sheet.forms[i].isalnum() and sheet.tags[i][:1] != "J"]
    if kept and label in NAME_LABELS:
        start, end = kept[0], kept[-1] + 1
        if "NNP" in sheet.tags[start:end] or label_by_ending(sheet.word(start, end)):
            sheet.put(start, end, label)
    elif kept:
        for kind, pattern in _REMAINDERS.items():
            if found := pattern.match(sheet.text, sheet.offsets[kept[0]], sheet.offsets[end]):
                return sheet.put(*sheet.tokens(*found.span()), kind)


def _is_range_or_date(number: str, next_form: str, next_tag: str) -> bool:
    """10-15, 1592-1598, 3000-5000원 and 4-4-2 identify nothing."""
    groups = number.split("-")
    if len("".join(groups)) < 7 or _DATE.fullmatch(number):
        return True
    if len(groups) > 2 or not groups[1].isdecimal() or groups[1][0] == "0":
        return False
    has_unit = next_tag in ("NNB", "NR") and next_form not in ("호", "번")
    return has_unit or (len(groups[0]) <= 4 and 0 < int(groups[1]) - int(groups[0]) < 120)


def _is_ratio(found: re.Match[str]) -> bool:
    text, start = found.string, found.start()
    before = _BEFORE_RATIO.search(text[max(start - 6, 0) : start])
    return bool(before or _AFTER_RATIO.match(text, found.end()))
