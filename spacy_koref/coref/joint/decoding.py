"""From each node's choices to entities: it joins its likeliest, unless the two contradict."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise

import numpy as np

from ...grouping import DisjointSets
from ...korean.reference.places import Role
from ...korean.reference.referents import Kind
from ..features.korean.voices import Profile, is_participant, profile, settled_links
from .naming import Extent, choose_name
from .network import Resolution

Options = dict[int, list[tuple[int, float]]]  # each node's antecedents, with their probabilities
_NEGLIGIBLE = 0.003
_BELIEVED = 0.5


@dataclass
class Entity:
    nodes: list[int]  # in order
    mentions: list[int]  # those of them that are mentions
    speaker: str | None
    names: dict[int, Extent]  # the mentions that hold its name
    scores: dict[int, float]  # of the link that each node made, or else of the best link to it
    confidences: dict[int, float]  # that each node is this entity, however many links away


def find_entities(found: Resolution, *, threshold: float, filter_mentions: bool) -> list[Entity]:
    """Those that have two nodes or more."""
    nodes, options = found.nodes, _options(found, filter_mentions)
    sets = DisjointSets(nodes.size)
    join = partial(_join, sets, cache(partial(profile, nodes)))
    is_believed = (found.is_reference > _BELIEVED) | (not filter_mentions)
    participants = [is_participant(nodes.setting.tokens, token) for token in nodes.token.tolist()]
    is_believed |= ~nodes.is_quoted & participants
    believed = (is_believed & (nodes.role == Role.MENTION.value)).nonzero()[0].tolist()
    linked = set()
    for node, other in settled_links(nodes, believed):
        if join(node, other):
            options[node] = [(other, 1.0)]
            linked.add(node)
    # A quotation may point forward, so it waits until the mentions have their chains.
    for node in sorted(options.keys() - linked, key=lambda n: (nodes.is_quotation[n], n)):
        chains: dict[int, float] = defaultdict(float)
        for other, probability in options[node]:
            chains[sets.find(other)] += probability
        for chain, probability in sorted(chains.items(), key=lambda each: -each[1]):
            if probability >= threshold and join(node, chain):
                linked.add(node)
                break
    members = defaultdict(list)
    for node in range(nodes.size):
        members[sets.find(node)].append(node)
    kept = [_without_nested(found, own) for own in members.values() if len(own) > 1]
    return [_entity(found, own, options, linked) for own in kept if len(own) > 1]


def _without_nested(found: Resolution, members: list[int]) -> list[int]:
    """Of 남궁철 and 남궁철 사장님 in one place, the likelier is the mention."""
    nodes, dropped = found.nodes, set()
    mentions = [node for node in members if nodes.is_mention[node]]
    for inner, outer in pairwise(mentions):
        if nodes.start[outer] < nodes.end[inner]:
            dropped.add(min(inner, outer, key=lambda node: found.is_reference[node]))
    return [node for node in members if node not in dropped]


def _options(found: Resolution, filter_mentions: bool) -> Options:
    node, other, links = found.pairs.node, found.pairs.other, found.links
    if not filter_mentions:
        links = links / np.where(found.nodes.is_mention, found.is_reference + 1e-6, 1)[node]
    options: Options = defaultdict(list)
    kept = links > _NEGLIGIBLE
    for one, two, probability in zip(*(column[kept].tolist() for column in (node, other, links))):
        options[one].append((two, probability))
    return options


def _join(sets: DisjointSets, describe: Callable[[int], Profile], first: int, second: int) -> bool:
    """A chain's profile is that of its first node, which absorbs the others."""
    kept, merged = sorted((sets.find(first), sets.find(second)))
    if kept != merged:
        if describe(kept).contradicts(describe(merged)):
            return False
        describe(kept).absorb(describe(merged))
        sets.join(kept, merged)
    return True


def _entity(found: Resolution, members: list[int], options: Options, linked: set[int]) -> Entity:
    inside = set(members)
    links = {node: [o for o in options.get(node, ()) if o[0] in inside] for node in members}
    made = {node: min(sum(p for _, p in links[node]), 1.0) for node in members if node in linked}
    scores = dict.fromkeys(members, 0.0)
    for node, score in made.items():
        for other, _ in links[node]:
            scores[other] = max(scores[other], score)
    nodes, first = found.nodes, members[0]
    mentions = [node for node in members if nodes.is_mention[node]]
    speaker = nodes.setting.speakers[first] if nodes.role.item(first) == Role.SPEAKER else None
    names = choose_name(found, mentions)
    # What says who the entity is: its speaker, else its name, else its first noun.
    nouns = [node for node in mentions if nodes.referents[node].kind < Kind.THIRD]
    anchors = {first} if speaker else set(names or nouns[:1] or mentions[:1] or [first])
    confidences = _confidences(members, links, anchors)
    return Entity(members, mentions, speaker, names, scores | made, confidences)


def _confidences(members: list[int], links: Options, anchors: set[int]) -> dict[int, float]:
    """The probability that a node's links lead to an anchor, or an anchor's links to it."""
    reach = {node: float(node in anchors) for node in members}

    def follow_links() -> None:
        for node in members:
            total = sum(probability * reach[other] for other, probability in links[node])
            reach[node] = min(max(reach[node], total), 1.0)

    follow_links()
    if any(not value for value in reach.values()):
        # What comes before the first anchor is as sure as the links that lead back to it.
        first = min(anchors)
        passed = {node: float(node == first) for node in members}
        for node in reversed([node for node in members if node <= first]):
            for other, probability in links[node]:
                passed[other] += passed[node] * probability
            reach[node] = min(max(reach[node], passed[node]), 1.0)
    follow_links()
    return reach
