"""Check a network's guess at the name in a mention against the entities and the tags."""

from ..tokens.morphemes import Morphemes
from .lexicon import NAME_LABELS

Extent = tuple[int, int]
_NAME_TAGS = ("NNP", "SL", "SH")
_SURE = 0.8


def mend_name(
    tokens: Morphemes, name: Extent, mention: Extent, probability: float
) -> Extent | None:
    """No entity is cut, a person's name has no title, and a common noun is no name."""
    start, end = name
    for first, last in _entities(tokens, mention):
        if first < end and start < last:
            if (
                tokens.entity_labels[first] == "PS"
                and last == end
                and last - first >= end - start - 1
            ):
                start = first
            start, end = min(start, first), max(end, last)
    text = "".join(tokens.texts[start:end])
    is_named = "○" in text or any(
        tokens.entity_labels[i] in NAME_LABELS or tokens.tags[i] in _NAME_TAGS
        for i in range(start, end)
    )
    is_surname = len(text) == 1 and not text.isascii() and tokens.entity_labels[start] != "LC"
    is_likely = is_named or (probability > _SURE and len(text) > 3)
    return (start, end) if is_likely and not is_surname and text.strip("○") else None


def person_name(tokens: Morphemes, mention: Extent) -> Extent | None:
    """A mention that is one person entity, and more than a surname."""
    start, end = mention
    is_person = tokens.entity_starts.get(end) == start and tokens.entity_labels[start] == "PS"
    return mention if is_person and len("".join(tokens.texts[start:end])) > 1 else None


def _entities(tokens: Morphemes, mention: Extent) -> list[Extent]:
    start, end = mention
    found = [(tokens.entity_starts.get(last, -1), last) for last in range(start + 1, end + 1)]
    return [(a, b) for a, b in found if a >= start and tokens.entity_labels[a] in NAME_LABELS]
