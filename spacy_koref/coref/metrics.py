"""Coreference metrics over chains, which are disjoint sets of anything hashable.

Each metric gives the counts for one document. Counts add up, and a corpus's score is that of the
sum, as in the CoNLL-2012 reference scorer (Pradhan et al. 2014).

>>> gold, found = [{"a", "b", "c"}], [{"a", "b"}, {"c", "d"}]
>>> muc(gold, found).recall, muc(gold, found).precision
(0.5, 0.5)
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from dataclasses import dataclass

Chains = Sequence[Set[Hashable]]


@dataclass(frozen=True)
class Counts:
    """The numerators and denominators of recall and precision."""

    recalled: float = 0.0
    gold: float = 0.0
    correct: float = 0.0
    found: float = 0.0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.recalled + other.recalled,
            self.gold + other.gold,
            self.correct + other.correct,
            self.found + other.found,
        )

    @property
    def recall(self) -> float:
        return self.recalled / self.gold if self.gold else 0.0

    @property
    def precision(self) -> float:
        return self.correct / self.found if self.found else 0.0

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


def _overlaps(these: Chains, those: Chains) -> list[Counter[int]]:
    """For each of these chains, how many mentions it shares with each of those, by index."""
    owner = {mention: index for index, chain in enumerate(those) for mention in chain}
    return [Counter(owner[mention] for mention in chain if mention in owner) for chain in these]


def muc(gold: Chains, found: Chains) -> Counts:
    """Links kept, of the fewest that join each chain (Vilain et al. 1995)."""

    def side(these: Chains, those: Chains) -> tuple[float, float]:
        kept = sum(parts.total() - len(parts) for parts in _overlaps(these, those))
        return kept, sum(len(chain) - 1 for chain in these)

    return Counts(*side(gold, found), *side(found, gold))


def b_cubed(gold: Chains, found: Chains) -> Counts:
    """For each mention, the share of its chain that is right (Bagga and Baldwin 1998)."""

    def side(these: Chains, those: Chains) -> tuple[float, float]:
        pairs = zip(these, _overlaps(these, those), strict=True)
        right = sum(size**2 / len(chain) for chain, parts in pairs for size in parts.values())
        return right, sum(map(len, these))

    return Counts(*side(gold, found), *side(found, gold))


def ceaf_e(gold: Chains, found: Chains) -> Counts:
    """The similarity of the best one-to-one pairing of chains (Luo 2005)."""
    # Imported here because spaCy loads this module, through an entry point, in every process.
    import numpy
    from scipy.optimize import linear_sum_assignment

    similarity = numpy.zeros((len(gold), len(found)))
    for row, parts in enumerate(_overlaps(gold, found)):
        for column, size in parts.items():
            similarity[row, column] = 2 * size / (len(gold[row]) + len(found[column]))
    best = float(similarity[linear_sum_assignment(similarity, maximize=True)].sum())
    return Counts(best, len(gold), best, len(found))


def lea(gold: Chains, found: Chains) -> Counts:
    """Each chain's share of links kept, weighted by its size (Moosavi and Strube 2016)."""

    def side(these: Chains, those: Chains) -> tuple[float, float]:
        right = 0.0
        for chain, parts in zip(these, _overlaps(these, those), strict=True):
            if len(chain) == 1:
                # A singleton has one link, to itself, which only another singleton keeps.
                right += any(len(those[index]) == 1 for index in parts)
            else:
                right += sum(size * (size - 1) for size in parts.values()) / (len(chain) - 1)
        return right, sum(map(len, these))

    return Counts(*side(gold, found), *side(found, gold))


METRICS: dict[str, Callable[[Chains, Chains], Counts]] = {
    "muc": muc,
    "b3": b_cubed,
    "ceafe": ceaf_e,
    "lea": lea,
}


def count_corpus(documents: Iterable[tuple[Chains, Chains]]) -> dict[str, Counts]:
    """Sum every metric over (gold, found) pairs."""
    totals = dict.fromkeys(METRICS, Counts())
    for gold, found in documents:
        for name, metric in METRICS.items():
            totals[name] += metric(gold, found)
    return totals


def conll_f1(totals: dict[str, Counts]) -> float:
    """The mean F1 of MUC, B-cubed and CEAF-e."""
    return (totals["muc"].f1 + totals["b3"].f1 + totals["ceafe"].f1) / 3
