"""The concepts and constants that a run of morphemes can spell, by rule."""

from collections.abc import Iterator

from ...korean.concepts import is_function, is_numeral, is_verb, verb_behind
from ...korean.concepts.numerals import may_be_in_number, read_number
from ..sentence import Sentence, words_of

MAX_CONCEPT_TOKENS = 6
MAX_NAME_TOKENS = 12
_MAX_CHARACTERS = 60

Extent = tuple[int, int]


def extents(sentence: Sentence) -> Iterator[tuple[Extent, str]]:
    """Every run that is short enough to be a node, and its text with no spaces."""
    for start in range(len(sentence)):
        text = ""
        for end in range(start + 1, len(sentence) + 1):
            text += sentence[end - 1].text
            if not is_short_enough((start, end), text):
                break
            yield (start, end), text


def is_short_enough(extent: Extent, text: str) -> bool:
    return extent[1] - extent[0] <= MAX_NAME_TOKENS and len(text) <= _MAX_CHARACTERS


def stem_of(run: Sentence, text: str) -> str:
    """A run's text with its last morpheme uninflected: 끌고가 for 끌고 갔."""
    return text[: -len(run[-1].text)] + run[-1].stem


def last_spelling_ends(sentence: Sentence) -> list[int]:
    """For each start, the end past which no run spells a concept or a number."""
    ends = []
    number_end = content_end = len(sentence)
    verb_ends: list[int] = []  # of those after the start, the nearest last
    for start, token in reversed(list(enumerate(sentence))):
        if not may_be_in_number(token.text):
            number_end = start
        if is_verb(token.tag):
            verb_ends.append(start + 1)
        if is_function(token.tag):
            end = content_end = start
        else:
            farthest = start + MAX_CONCEPT_TOKENS
            verbs = [end for end in verb_ends[-MAX_CONCEPT_TOKENS:] if end <= farthest]
            end = max([min(content_end, farthest), *verbs])
        ends.append(max(end, number_end) if not token.tag or is_numeral(token.tag) else end)
    return ends[::-1]


def spellings(run: Sentence, text: str) -> dict[str, str]:
    """The concepts that a run may stand for, with no sense, each with the name of its rule."""
    first, last = run[0], run[-1]
    if len(run) > MAX_CONCEPT_TOKENS or last.word - first.word > 2:
        return {}
    if is_function(first.tag) or is_function(last.tag):
        return {}
    if not is_verb(last.tag) and any(is_function(token.tag) for token in run[1:-1]):
        return {}
    stem = stem_of(run, text)
    found = {stem: "stem"}
    if first.word != last.word:
        found["-".join(words_of((*run[:-1], last._replace(text=last.stem))))] = "hyphens"
    elif verb := verb_behind(stem, last.tag):
        found[verb] = "verb"
    elif len(stem) > 2 - is_verb(last.tag) and len(last.stem) > 1:
        found[stem[:-1]] = "clipped"  # 소비 in 소비자, 남 in 남기
    return found


def number_of(run: Sentence, text: str) -> str | None:
    if run[0].tag and not is_numeral(run[0].tag):
        return None
    return read_number(text)
