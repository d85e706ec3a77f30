"""Gold chains carried over to candidates by character."""

import numpy as np
from spacy.tokens import Doc

from ..annotation import TokenIndex, get_clusters, get_mentions
from .links import Extent
from .networks.shared import UNMARKED


def gold_entities(doc: Doc, gold: Doc) -> dict[Extent, int]:
    """The entity of each gold mention, by the tokens of `doc` that it touches."""
    index = TokenIndex(doc)
    groups = [*get_clusters(gold), *([mention] for mention in get_mentions(gold))]
    entities: dict[Extent, int] = {}
    for entity, mentions in enumerate(groups):
        for mention in mentions:
            if extent := index.covering(mention.start_char, mention.end_char):
                entities.setdefault(extent, entity)
    return entities


def label_candidates(extents: np.ndarray, entities: dict[Extent, int]) -> np.ndarray:
    """A candidate takes the gold mention that it equals, or else the one that ends with it."""
    candidates = [(start, end) for start, end in extents.tolist()]
    taken = set(candidates)
    by_end = {
        end: entity
        for (start, end), entity in sorted(entities.items())
        if (start, end) not in taken
    }
    return np.array(
        [entities[c] if c in entities else by_end.pop(c[1], UNMARKED) for c in candidates]
    )
