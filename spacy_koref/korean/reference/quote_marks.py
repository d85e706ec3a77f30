"""Pair a text's quotation marks, as people really type them: mixed, reversed or left open."""

import re
from typing import NamedTuple

_FAMILY_OF = {
    mark: family for family, marks in enumerate(['"“”＂', "'‘’", "「」", "『』"]) for mark in marks
}
_DOUBLE, _SINGLE = 0, 1
_MARK = re.compile(f"[{''.join(_FAMILY_OF)}]")
_SHORT_YEAR = re.compile(r"\d\d(?:년|\.|~)")  # ’24년
_LONGEST = 1500


class Quoted(NamedTuple):
    """Characters, with the marks."""

    start: int
    end: int
    is_double: bool


def find_quoted(text: str) -> list[Quoted]:
    """Everything in quotation marks, be it speech or a title, in the order of its opening.

    A double quotation that is never closed ends with its line.
    """
    found: list[Quoted] = []
    opened: dict[int, int] = {}

    def abandon(family: int, before: int) -> None:
        start = opened.pop(family)
        if family == _DOUBLE:
            line = text[start : min(before, start + _LONGEST)].partition("\n")[0]
            found.append(Quoted(start, start + len(line.rstrip()), True))

    for mark in _MARK.finditer(text):
        at, family = mark.start(), _FAMILY_OF[mark[0]]
        if family == _SINGLE and _is_apostrophe(text, at, is_open=family in opened):
            continue
        if family in opened and (at - opened[family] > _LONGEST or _surely_opens(text, at)):
            abandon(family, at)
        if family in opened:
            found.append(Quoted(opened.pop(family), at + 1, family == _DOUBLE))
        elif _may_open(text, at):
            opened[family] = at
    for family in list(opened):
        abandon(family, len(text))
    return sorted(quoted for quoted in found if quoted.end - quoted.start > 2)


def _is_apostrophe(text: str, at: int, *, is_open: bool) -> bool:
    around = text[max(at - 1, 0) : at + 2]
    is_in_word = len(around) == 3 and around.isascii() and (around[0] + around[2]).isalpha()
    may_close = is_open and text[at - 1].isalpha()
    return is_in_word or (not may_close and bool(_SHORT_YEAR.match(text, at + 1)))


def _may_open(text: str, at: int) -> bool:
    before, after = text[at - 1 : at].strip(), text[at + 1 : at + 2].strip()
    if text[at] in "“‘「『":
        return bool(after or not before)
    if text[at] in "”’":
        return bool(after and not before)
    return text[at] not in "」』" and bool(not before or (after and before not in ".?!"))


def _surely_opens(text: str, at: int) -> bool:
    if text[at] in "「『」』":
        return text[at] in "「『"
    before, after = text[at - 1], text[at + 1 : at + 2]
    if text[at] in "”’" or not before.isspace() or not after.strip():
        return False
    # A space often strays before a closing mark: 좋다. "고 말했다.
    return before == "\n" or not re.match(
        r"(?:이?라|하)?(?:고|며|면서|는)\s", text[at + 1 : at + 6]
    )
