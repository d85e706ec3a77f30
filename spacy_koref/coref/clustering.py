"""From scored pairs to chains: each mention joins its likeliest chain, unless they contradict."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import numpy as np

from ..grouping import DisjointSets
from ..korean.reference.names import split_korean_name
from ..korean.reference.referents import Category, Gender, Kind, Referent
from .features.korean.table import NOBODY, MentionTable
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


def choose_links(table: MentionTable, options: list[Link], threshold: float) -> list[Link]:
    def describe(index: int) -> Profile:
        return _profile(table.referents[index], int(table.participant[index]))

    return join_chains(table.size, _certain_links(table), describe, options, threshold)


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


def _certain_links(table: MentionTable) -> list[tuple[int, int]]:
    """Mentions of one speaker, and repeats of one person's name at any distance."""
    latest: dict[int | str, int] = {}
    links = []
    is_named_person = (table.kind == Kind.NAME) & table.is_person & ~table.is_modifier
    for index in np.flatnonzero(is_named_person | (table.participant != NOBODY)).tolist():
        participant = int(table.participant[index])
        key = table.referents[index].text if participant == NOBODY else participant
        if key in latest and (participant != NOBODY or len(str(key)) > 1):
            links.append((index, latest[key]))
        latest[key] = index
    return links


def _profile(referent: Referent, participant: int) -> Profile:
    name = "".join(referent.name)
    is_initial = referent.kind == Kind.TITLED and len(name) == 1 and name.isascii()
    is_full = len(name) == 3 and referent.category == Category.PERSON and split_korean_name(name)
    return Profile(
        referent.gender if referent.gender in (Gender.MALE, Gender.FEMALE) else None,
        name if is_full or is_initial else None,
        None if participant == NOBODY else participant,
    )
