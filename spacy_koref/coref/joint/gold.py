"""A gold Doc's entities, carried over to the places of our Doc by character."""

from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from ...annotation import FULL_SCOPE, TokenIndex, cluster_keys, get_mentions, get_scope, get_spans
from ...annotation.references import (
    DROPPED_KEY,
    ENTITY_TYPE,
    ENTITY_TYPES,
    QUOTES_KEY,
    SPEAKER,
    get_names,
    get_references,
)
from ...encoders.discourse import UNKNOWN, Marked, mark_mentions
from ...korean.reference.places import Places, Role
from ...nn.mention_finder import REACH

NO_ENTITY = -2


class Gold(NamedTuple):
    """An entity is a number, NO_ENTITY, or UNKNOWN where the corpus does not say."""

    marked: Marked
    entities: np.ndarray  # of each place
    speakers: np.ndarray  # the entity of each speaker
    types: np.ndarray  # of each place's entity, or UNKNOWN
    names: np.ndarray  # (places, REACH): 1, 0 or UNKNOWN, as `Edges.names` has its tokens
    is_complete: bool  # whether an unmarked mention is known to be in no chain


def read_gold(doc: Doc, gold: Doc, places: Places, speakers: list[str], scope: int) -> Gold:
    found = mark_mentions(places, doc, gold)
    groups = [(get_spans(gold, key), gold.spans[key].attrs) for key in cluster_keys(gold)]
    owners = {_characters(m): n for n, (mentions, _) in enumerate(groups) for m in mentions}
    for mention in get_mentions(gold):
        owners.setdefault(_characters(mention), len(groups) + len(owners))
    voices = {label: len(groups) + len(owners) + n for n, label in enumerate(speakers)}
    voices |= {attrs[SPEAKER]: n for n, (_, attrs) in enumerate(groups) if attrs.get(SPEAKER)}

    entities = np.where(places.is_mention, NO_ENTITY, UNKNOWN)
    starts = np.full(len(entities), UNKNOWN)
    for characters, (row, start) in found.items():
        entities[row], starts[row] = owners[characters], start
    index = TokenIndex(doc)
    for key, role in ((DROPPED_KEY, Role.PREDICATE), (QUOTES_KEY, Role.QUOTATION)):
        if key in gold.spans:
            entities[places.role == role] = NO_ENTITY
        for span, antecedent, speaker, _ in get_references(gold, key):
            start, end = index.covering(span.start_char, span.end_char) or (0, 0)
            fits = (places.role == role) & (start <= places.earliest) & (places.earliest < end)
            entity = voices.get(speaker, UNKNOWN) if speaker else UNKNOWN
            if antecedent is not None:
                entity = owners.get(_characters(antecedent), entity)
            entities[np.flatnonzero(fits)[:1]] = entity

    types = np.full(len(entities), UNKNOWN)
    for number, (_, attrs) in enumerate(groups):
        if attrs.get(ENTITY_TYPE) in ENTITY_TYPES:
            types[entities == number] = ENTITY_TYPES.index(attrs[ENTITY_TYPE])
    # Only a corpus that marks dropped subjects says which entities its speakers are.
    own = [voices[label] if DROPPED_KEY in gold.spans else UNKNOWN for label in speakers]
    is_marked = np.where(entities == UNKNOWN, UNKNOWN, entities >= 0)
    names = _name_tokens(gold, index, places, found, [mentions for mentions, _ in groups])
    is_complete = get_scope(gold) == FULL_SCOPE
    return Gold(
        Marked(scope, is_marked, starts), entities, np.array(own), types, names, is_complete
    )


def _characters(span: Span) -> tuple[int, int]:
    return span.start_char, span.end_char


def _name_tokens(
    gold: Doc,
    index: TokenIndex,
    places: Places,
    found: dict[tuple[int, int], tuple[int, int]],
    chains: list[list[Span]],
) -> np.ndarray:
    """Only the fullest name is labelled, so a mention that may hold a shorter one is unknown."""
    wanted = np.full((len(places.end), REACH), UNKNOWN, dtype=np.int8)
    if (names := get_names(gold)) is None:
        return wanted
    for chain in chains:
        letters = {
            c for m in chain if (m.start, m.end) in names for c in names[m.start, m.end].text
        }
        for mention in chain:
            name = names.get((mention.start, mention.end))
            may_be_short = name is None and len(letters & set(mention.text) - {" "}) > 1
            if _characters(mention) in found and not may_be_short:
                row, start = found[_characters(mention)]
                end = places.end[row]
                wanted[row, : end - start] = 0
                if name is not None and (extent := index.covering(*_characters(name))):
                    wanted[row, end - extent[1] : end - extent[0]] = 1
    return wanted
