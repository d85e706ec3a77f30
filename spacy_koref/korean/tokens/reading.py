"""Kiwi's morphemes, with the forms and the names that it has to be told of."""

from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from .forms import LETTER_MARKER, Fixed, fixed_forms
from .names import misread_names

if TYPE_CHECKING:
    from kiwipiepy import Kiwi, MorphemeSet, Token


class Reading:
    """A first reading of a text, and the `names` that it took for something else."""

    def __init__(self, kiwi: "Kiwi", text: str, kept_whole: Container[str]) -> None:
        # Kiwi may not read a letter as a marker, so it is shown a number in its place.
        text = LETTER_MARKER.sub(lambda marker: marker[0].replace(marker[1], "1"), text)
        self._kiwi, self._text = kiwi, text
        self._forms = [
            form for form in fixed_forms(text) if text[form[0] : form[1]] not in kept_whole
        ]
        self.morphemes = self._tokenize(text, self._forms)
        self.names = misread_names(text, self.morphemes, kept_whole)

    def misread_passages(self) -> Iterator[tuple[int, int]]:
        """The sentences that hold `names`. Only a full stop parts them, since a misread name
        may have moved a sentence's end that has none.
        """
        if not self.names:
            return
        starts = [
            after.start
            for stop, after in pairwise(self.morphemes)
            if stop.tag == "SF"
            and stop.end < after.start
            and stop.sent_position != after.sent_position
        ]
        for start, end in pairwise([0, *starts, len(self._text)]):
            if any(start <= name[0] < end for name in self.names):
                yield start, end

    def again(self, start: int, end: int) -> list["Token"]:
        """A passage with its names read as names. Offsets count from `start`."""
        inside = [
            (first - start, last - start, tag)
            for first, last, tag in self._forms + self.names
            if start <= first and last <= end
        ]
        return self._tokenize(self._text[start:end], _without_overlaps(inside))

    def _tokenize(self, text: str, fixed: list[Fixed]) -> list["Token"]:
        return self._kiwi.tokenize(text, blocklist=_letter_markers(self._kiwi), pretokenized=fixed)


def read(kiwi: "Kiwi", text: str, kept_whole: Container[str]) -> list["Token"]:
    """The morphemes of a short text, which is read again whole if a name is misread."""
    reading = Reading(kiwi, text, kept_whole)
    return reading.again(0, len(text)) if reading.names else reading.morphemes


@lru_cache(maxsize=2)
def _letter_markers(kiwi: "Kiwi") -> "MorphemeSet":
    """After a list's marker, Kiwi takes the 다. that ends a sentence for the next one."""
    from kiwipiepy import MorphemeSet

    return MorphemeSet(kiwi, [(letter + mark, "SB") for letter in "가나다라마자" for mark in ".)"])


def _without_overlaps(spans: list[Fixed]) -> list[Fixed]:
    kept: list[Fixed] = []
    taken: set[int] = set()
    for span in spans:
        if taken.isdisjoint(extent := range(span[0], span[1])):
            kept.append(span)
            taken.update(extent)
    return sorted(kept)
