"""Who speaks to whom in a dialogue, and which speaker a name stands for."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

NOBODY = -1


class Turns:
    """Numbers speakers in order of appearance. `names` and `starts` aside, a row is a token.

    starts: the first token of each turn, which is all that one speaker says in a row.
    number: how many turns have begun.
    addressee: the nearest other speaker, looking back first.
    """

    def __init__(self, speakers: Sequence[str | None]) -> None:
        self.names = [name for name in dict.fromkeys(speakers) if name is not None]
        numbers: dict[str | None, int] = {name: i for i, name in enumerate(self.names)}
        self.speaker = np.array([numbers.get(name, NOBODY) for name in speakers], dtype=np.int64)
        spoken = np.flatnonzero(self.speaker != NOBODY)
        self.starts = spoken[np.diff(self.speaker[spoken], prepend=NOBODY) != 0]
        self.number = self.starts.searchsorted(np.arange(len(speakers)), side="right")
        second_speaker = 1  # who hears the first turn, even if they never answer
        hearers = np.array([NOBODY, second_speaker, *self.speaker[self.starts]])
        self.addressee = np.where(self.speaker == NOBODY, NOBODY, hearers[self.number])


class SpeakerNames:
    """`forms_of` gives the ways in which a speaker's name may appear in the text."""

    def __init__(self, names: Iterable[str], forms_of: Callable[[str], Iterable[str]]) -> None:
        self._owners: dict[str, set[int]] = {}
        for number, name in enumerate(names):
            for form in forms_of(name):
                self._owners.setdefault(form, set()).add(number)

    def find(self, *forms: str) -> int:
        """The speaker who has the first of these forms that any has. NOBODY if several do."""
        owners = next((self._owners[form] for form in forms if form in self._owners), set())
        return min(owners) if len(owners) == 1 else NOBODY
