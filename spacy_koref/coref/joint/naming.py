"""An entity's fullest name, from the tokens that the network takes for one."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ...korean.reference.name_edges import mend_name, person_name
from ...korean.reference.names import is_clipped_from
from .network import Resolution

Extent = tuple[int, int]


class _Name(NamedTuple):
    node: int
    extent: Extent
    probability: float


def choose_name(found: Resolution, mentions: list[int]) -> dict[int, Extent]:
    """The mentions that hold the name with the most support, or a longer form of it."""
    texts = found.nodes.setting.tokens.texts
    holders: dict[str, list[_Name]] = defaultdict(list)
    for node in mentions:
        if name := _name_in(found, node):
            holders["".join(texts[slice(*name.extent)])].append(name)
    if not holders:
        return {}
    best = max(holders, key=lambda text: sum(name.probability for name in holders[text]))
    longer = [text for text in holders if best in text or is_clipped_from(best, text)]
    # One doubtful reading must not lengthen a name that the rest agree on.
    least = 0.65 if len(best) > 1 else 0  # but the B of B(24)씨 is B씨
    sure = [text for text in longer if max(name.probability for name in holders[text]) > least]
    return {name.node: name.extent for name in holders[max(sure or [best], key=len)]}


def _name_in(found: Resolution, node: int) -> _Name | None:
    """The run of likely tokens around the likeliest."""
    start, end = int(found.nodes.start[node]), int(found.nodes.end[node])
    probabilities = found.names[node, : end - start]
    near = far = int(probabilities.argmax())
    tokens = found.nodes.setting.tokens
    if probabilities[near] < 0.5:
        extent = person_name(tokens, (start, end))
        return _Name(node, extent, 0.5) if extent and probabilities[near] > 0.1 else None
    while near and probabilities[near - 1] >= 0.4:
        near -= 1
    while far + 1 < len(probabilities) and probabilities[far + 1] >= 0.4:
        far += 1
    probability = float(np.mean(probabilities[near : far + 1]))
    extent = mend_name(tokens, (end - 1 - far, end - near), (start, end), probability)
    return None if extent is None else _Name(node, extent, probability)
