"""From scored pairs to chains: each mention joins its likeliest chain, unless they contradict."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from ..grouping import DisjointSets
from .links import Link


@dataclass(slots=True)
class Profile:
    """What is certain about a chain's referent. None is unknown."""

    gender: int | None
    full_name: str | None
    participant: int | None

    def absorb(self, other: "Profile") -> bool:
        """Take on what the other knows, unless the two disagree."""
        both = [(getattr(self, name), getattr(other, name)) for name in self.__slots__]
        if any(own != theirs and None not in (own, theirs) for own, theirs in both):
            return False
        for name, (own, theirs) in zip(self.__slots__, both):
            setattr(self, name, theirs if own is None else own)
        return True


def join_chains(
    size: int,
    certain: list[tuple[int, int]],
    describe: Callable[[int], Profile],
    options: list[Link],
    threshold: float,
) -> list[Link]:
    """`options` are sorted by mention. Those that lead into one chain add their probabilities."""
    sets = DisjointSets(size)
    profiles: dict[int, Profile] = {}
    links: list[Link] = []

    def profile(index: int) -> Profile:
        if index not in profiles:
            profiles[index] = describe(index)
        return profiles[index]

    def link(mention: int, antecedent: int, score: float) -> bool:
        kept, merged = sorted((sets.find(mention), sets.find(antecedent)))
        if kept != merged and not profile(kept).absorb(profile(merged)):
            return False
        sets.join(kept, merged)
        links.append((mention, antecedent, score))
        return True

    for mention, antecedent in certain:
        link(mention, antecedent, 1.0)
    for mention, own_options in groupby(options, key=itemgetter(0)):
        chains: dict[int, float] = defaultdict(float)
        for _, antecedent, probability in own_options:
            chains[sets.find(antecedent)] += probability
        for chain, probability in sorted(chains.items(), key=itemgetter(1), reverse=True):
            if probability < threshold or link(mention, chain, min(probability, 1.0)):
                break
    return links


def link_repeats(keys: Iterable[Hashable | None]) -> list[tuple[int, int]]:
    """Link each mention that has a key to the latest one with the same key."""
    latest: dict[Hashable, int] = {}
    links = []
    for index, key in enumerate(keys):
        if key is not None and key in latest:
            links.append((index, latest[key]))
        latest[key] = index
    return links
