"""Candidate mentions, gathered from the bracket tagger, the entities and the parse."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from spacy.tokens import Doc

from ..annotation import get_spans
from ..korean.reference.noun_phrases import (
    is_name_before_title,
    phrase_ends,
    phrase_start,
    with_suffixes,
)
from ..korean.tokens.morphemes import Morphemes

Source = Literal["mentions", "entities", "phrases"]
Listed = dict[tuple[int, int], str]  # the label of each extent


class Candidate(NamedTuple):
    start: int
    end: int
    core_start: int  # where its base noun phrase starts, without clauses or possessors
    label: str | None  # its label among the Doc's mentions, if it is one of them


def listed_mentions(doc: Doc, key: str) -> Listed:
    if key not in doc.spans:
        raise ValueError(
            f"Coreference needs mentions in doc.spans['{key}']. Run the 'mentions' component "
            'before it, set them yourself, or take "mentions" out of its `candidates` setting.'
        )
    return {(span.start, span.end): span.label_ for span in get_spans(doc, key) if len(span)}


def gather(
    doc: Doc, tokens: Morphemes, sources: Collection[Source], listed: Listed
) -> list[Candidate]:
    """With several sources, one candidate for each head. The Doc's mentions alone are all kept.

    Korean is head-final, so candidates are ordered by their ends.
    """
    check_requirements(doc, sources)
    extents = sorted(listed, key=lambda e: (e[1], -e[0])) if "mentions" in sources else []
    if set(sources) == {"mentions"}:
        return [Candidate(s, e, max(s, phrase_start(tokens, e)), listed[s, e]) for s, e in extents]
    listed_starts = {end: start for start, end in extents}
    ends = set(listed_starts)
    if "entities" in sources:
        ends.update(tokens.entity_starts)
    if "phrases" in sources:
        ends.update(phrase_ends(tokens))
    candidates = []
    for end in sorted({with_suffixes(tokens, end) for end in ends}):
        label = listed.get((listed_starts.get(end, end), end))
        is_inside_entity = tokens.entity_labels[end - 1] and end not in tokens.entity_starts
        if (is_inside_entity and label is None) or is_name_before_title(tokens, end):
            continue
        core = phrase_start(tokens, end)
        start = listed_starts.get(end, core)
        # The tagger may leave a modifier out, but not part of a word or of a name.
        if start > core and not (tokens.spaced[start - 1] and tokens.full_tags[start - 1] == "NNG"):
            start = core
        candidates.append(Candidate(start, end, max(start, core), label))
    return candidates


def gather_english(doc: Doc, sources: Collection[Source], listed: Listed) -> list[tuple[int, int]]:
    """Every extent of every source. An English head may be anywhere, so they go by their starts."""
    check_requirements(doc, sources)
    extents = set(listed) if "mentions" in sources else set()
    if "entities" in sources:
        extents.update((entity.start, entity.end) for entity in doc.ents)
    if "phrases" in sources:
        extents.update((chunk.start, chunk.end) for chunk in doc.noun_chunks)
    return sorted(extents, key=lambda extent: (extent[0], -extent[1]))


def check_requirements(doc: Doc, sources: Collection[Source]) -> None:
    for source, attribute, component in (
        ("entities", "ENT_IOB", "ner"),
        ("phrases", "DEP", "parser"),
    ):
        if source in sources and not doc.has_annotation(attribute):
            raise ValueError(
                f"Coreference needs the '{component}' component to run before it. Enable that, "
                f"disable 'coref' too, or take \"{source}\" out of its `candidates` setting."
            )
