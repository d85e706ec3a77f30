"""What each morpheme becomes when it is copied into a graph."""

from itertools import groupby
from typing import NamedTuple

from ...korean.concepts import is_numeral, is_verb, joins_compound, verb_behind
from ...korean.concepts.numerals import read_number
from ..sentence import Sentence, entity_spans, words_of
from .steps import CONSTANT, NAME

# Saved weights have a row for each of these, in this order.
CHANNELS = ("stem", "predicate", "compound", "name", "number")
_NEW_SENSE = "-01"


class Copy(NamedTuple):
    label: str
    span: tuple[int, int]


def copies(sentence: Sentence, senses: dict[str, str]) -> list[tuple[Copy, ...]]:
    """For each morpheme, a copy for each of `CHANNELS`. `senses` has the usual one of a stem."""
    compounds = _runs(sentence, [joins_compound(token.stem, token.tag) for token in sentence])
    numbers = _runs(sentence, [is_numeral(token.tag) for token in sentence])
    names = {i: span for span in entity_spans(sentence) for i in range(*span)}
    rows: list[tuple[Copy, ...]] = []
    for index, token in enumerate(sentence):
        own = (index, index + 1)
        compound, number = compounds[index], numbers[index]
        name = names.get(index, compound)
        value = read_number("".join(words_of(sentence[slice(*number)])))
        rows.append(
            (
                Copy(token.stem, own),
                Copy(_predicate(sentence, index, senses), own),
                Copy("".join(words_of(sentence[slice(*compound)])), compound),
                Copy(NAME + " ".join(words_of(sentence[slice(*name)])), name),
                Copy(CONSTANT + value, number) if value else Copy(token.stem, own),
            )
        )
    return rows


def _predicate(sentence: Sentence, index: int, senses: dict[str, str]) -> str:
    """The concept of 복잡하다 keeps its suffix and that of 공부하다 does not, so ask `senses`."""
    token, following = sentence[index], sentence[index + 1 : index + 2]
    suffixes = [t.stem for t in following if t.word == token.word and is_verb(t.tag)]
    stems = [token.stem + suffix for suffix in suffixes]
    stems.append(verb_behind(token.stem, token.tag) or token.stem)
    return next((senses[stem] for stem in stems if stem in senses), stems[-1] + _NEW_SENSE)


def _runs(sentence: Sentence, joins: list[bool]) -> list[tuple[int, int]]:
    """For each morpheme, the run of joining morphemes in its word that holds it, or itself."""
    spans: list[tuple[int, int]] = []
    for (is_run, _), group in groupby(zip(joins, (token.word for token in sentence))):
        start = len(spans)
        end = start + len(list(group))
        spans += [(start, end) if is_run else (i, i + 1) for i in range(start, end)]
    return spans
