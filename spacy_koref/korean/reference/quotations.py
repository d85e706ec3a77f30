"""Quoted speech, and which mention is likely to be speaking."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from ..tokens.morphemes import Morphemes

# As `norm_` has them: it makes curly quotes straight.
_CLOSER_OF = {'"': '"', "'": "'", "「": "」", "『": "』"}
_SPEECH_TAGS = ("EF", "SF", "SE", "IC", "NP", "EC", "JKV")
_REPORTING_STARTS = ("하", "라고", "이라고", "고", "이렇게")
_LONGEST = 600
_REACH = 80


class Quotation(NamedTuple):
    start: int
    end: int
    # Mentions, or -1: the nearest subject outside quotes on each side, and our choice.
    subject_before: int = -1
    subject_after: int = -1
    speaker: int = -1


def find_quotations(tokens: Morphemes) -> list[Quotation]:
    """The outermost quotations that hold speech rather than a title or a term."""
    found, opened = [], -1
    for index in [i for i, text in enumerate(tokens.texts) if text in "\"'「」『』" and text]:
        mark = tokens.texts[index]
        starts_line = not index or tokens.lines[index] != tokens.lines[index - 1]
        if opened >= 0 and (starts_line or index - opened > _LONGEST):
            opened = -1  # it was never closed
        if opened < 0:
            follows_gap = tokens.spaced[index - 1] or tokens.tags[index - 1][:1] in "S_"
            opened = index if mark in _CLOSER_OF and follows_gap else -1
        elif mark == _CLOSER_OF[tokens.texts[opened]]:
            inside = "+".join(tokens.full_tags[opened:index]).split("+")
            if any(tag in inside for tag in _SPEECH_TAGS):
                found.append(Quotation(opened, index + 1))
            opened = -1
    return found


def attribute(
    tokens: Morphemes, quotation: Quotation, subjects: Sequence[int], positions: Sequence[int]
) -> Quotation:
    """Choose a speaker among `subjects`: mentions outside quotes, at the tokens `positions`."""
    start, end = quotation.start, quotation.end
    following = bisect_left(positions, end)
    before = following - 1 if following and start - positions[following - 1] < _REACH else -1
    after = following if following < len(positions) and positions[following] - end < _REACH else -1
    resumes = end + (tokens.tags[end] == "_SP")
    runs_on = tokens.tags[resumes].startswith(("J", "VCP", "EC")) or (
        tokens.lemmas[resumes].partition("+")[0] in _REPORTING_STARTS
    )
    is_next = after >= 0 and tokens.sentences[positions[after]] == tokens.sentences[resumes]
    if before >= 0 and tokens.sentences[positions[before]] == tokens.sentences[start]:
        choice = before
    elif (
        is_next
        and (runs_on or before < 0)
        or is_next
        and tokens.lines[resumes] == tokens.lines[end - 1] != tokens.lines[positions[before]]
        or is_next
        and _ends_in_speech_verb(tokens, resumes)
    ):
        choice = after
    else:
        choice = before
    return Quotation(start, end, *(subjects[i] if i >= 0 else -1 for i in (before, after, choice)))


_SPEECH_STEMS = frozenset(
    ["말", "묻", "대답", "답", "외치", "소리치", "중얼거리", "속삭이", "덧붙이", "대꾸", "말씀"]
)


def _ends_in_speech_verb(tokens: Morphemes, start: int) -> bool:
    """Whether the sentence is a bare report, as in 민수가 물었다, with no quotation of its own."""
    end = start
    while tokens.sentences[end] == tokens.sentences[start] and end - start < 12:
        end += 1
    stems = {lemma.partition("+")[0] for lemma in tokens.lemmas[start:end]}
    return bool(stems & _SPEECH_STEMS) and '"' not in tokens.texts[start:end]
