"""English candidate mentions."""

from collections.abc import Collection

from spacy.tokens import Doc

from ...candidates import Listed, Source, check_requirements


def gather_english(doc: Doc, sources: Collection[Source], listed: Listed) -> list[tuple[int, int]]:
    """Every extent of every source. An English head may be anywhere, so they go by their starts."""
    check_requirements(doc, sources)
    extents = set(listed) if "mentions" in sources else set()
    if "entities" in sources:
        extents.update((entity.start, entity.end) for entity in doc.ents)
    if "phrases" in sources:
        extents.update((chunk.start, chunk.end) for chunk in doc.noun_chunks)
    return sorted(extents, key=lambda extent: (extent[0], -extent[1]))
