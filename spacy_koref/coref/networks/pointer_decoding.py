"""From each mention's pointers to its link with a later mention."""

from collections import defaultdict

from torch import Tensor

from ..links import Link

Pointers = dict[int, float]  # the probability of each mention pointed at, the likeliest first
_KEPT = 24


def kept_pointers(probabilities: Tensor, first: int) -> list[Pointers]:
    """Each row's likeliest pointers and the one to itself. Rows and columns count from `first`."""
    best, columns = probabilities.topk(min(_KEPT, probabilities.shape[1]))
    rows = zip((first + columns).tolist(), best.tolist(), probabilities.diagonal().tolist())
    return [
        dict(zip(others, chances)) | {mention: stays}
        for mention, (others, chances, stays) in enumerate(rows, first)
    ]


def likeliest_links(pointers: list[Pointers]) -> list[Link]:
    """A link's score is the probability that its mention is not the last of its entity."""
    return [
        (mention, best, 1 - own[mention])
        for mention, own in enumerate(pointers)
        if (best := next(iter(own))) != mention
    ]


def links_by_chain(pointers: list[Pointers]) -> list[Link]:
    """From the last mention back, each joins the chain that most of its pointers lead into.

    A mention may be sure of its entity, and not of which "you" comes next.
    """
    chain_of, links = list(range(len(pointers))), []
    for mention, own in reversed(list(enumerate(pointers))):
        chains: dict[int, float] = defaultdict(float)
        for other, probability in own.items():
            chains[chain_of[other]] += probability
        if (best := max(chains, key=chains.__getitem__)) != mention:
            chain_of[mention] = best
            other = next(other for other in own if other != mention and chain_of[other] == best)
            links.append((mention, other, min(chains[best], 1.0)))
    return links[::-1]
