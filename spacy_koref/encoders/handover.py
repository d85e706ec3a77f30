"""What the mention tagger has read, kept for the resolver, whose finder has the same weights."""

from collections import OrderedDict
from contextlib import suppress
from weakref import finalize

import numpy as np
from torch import Tensor

from ..korean.reference.places import Survey
from ..nn.mention_finder import MentionFinder, States
from ..nn.sequences import as_array, joined, parts_of

_MOST_TOKENS = 100_000
_left: OrderedDict[int, States] = OrderedDict()


def keys_of(finder: MentionFinder, vectors: list[Tensor], surveys: list[Survey]) -> list[int]:
    """One for each Doc. It changes with whatever the states would change with."""
    # Any update moves these weights, so they tell one finder from another.
    which = vectors[0].device, as_array(finder.to_word.bias).tobytes()
    return [
        hash((which, as_array(own[:, 0]).tobytes(), seen.stamp, np.array(seen.places).tobytes()))
        for own, seen in zip(vectors, surveys)
    ]


def leave(keys: list[int], states: States, surveys: list[Survey]) -> None:
    """No resolver may come, so the oldest are dropped, and a huge one goes with its Doc."""
    tokens, places = zip(*((len(seen.forms), len(seen.places.end)) for seen in surveys))
    _left.update(zip(keys, map(States, *map(parts_of, states, (tokens, tokens, places, places)))))
    size = sum(each.tokens.shape[0] for each in list(_left.values()))
    with suppress(KeyError):  # another thread took the rest
        while size > _MOST_TOKENS and len(_left) > 1:
            size -= len(_left.popitem(last=False)[1].tokens)
    if size > _MOST_TOKENS:
        finalize(surveys[-1].forms, _left.pop, keys[-1], None)


def take(keys: list[int]) -> States | None:
    """The states of these Docs end to end, if all were left."""
    parts = [part for key in keys if (part := _left.pop(key, None))]
    if not keys or len(parts) < len(keys):
        return None
    return States(*(joined([*column]) for column in zip(*parts)))
