"""Candidate mentions, gathered from the bracket tagger, the entities and the parse."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from spacy.tokens import Doc

from ..korean.morphemes import Morphemes
from ..korean.noun_phrases import is_name_before_title, phrase_ends, phrase_start

Source = Literal["mentions", "entities", "phrases"]


class Candidate(NamedTuple):
    start: int
    end: int
    core_start: int  # where its base noun phrase starts, without clauses or possessors
    is_listed: bool  # whether it is among the Doc's mentions


def listed_extents(doc: Doc, key: str) -> list[tuple[int, int]]:
    if key not in doc.spans:
        raise ValueError(
            f"Coreference needs mentions in doc.spans['{key}']. Run the 'mentions' component "
            'before it, set them yourself, or take "mentions" out of its `candidates` setting.'
        )
    return [(span.start, span.end) for span in doc.spans[key] if len(span)]


def _by_end(extent: tuple[int, ...]) -> tuple[int, int]:
    """Korean is head-final, so this is the order of the mentions' heads."""
    return extent[1], -extent[0]


def gather(
    doc: Doc, tokens: Morphemes, sources: Collection[Source], listed: list[tuple[int, int]]
) -> list[Candidate]:
    """With several sources, one candidate for each head. The Doc's mentions alone are all kept."""
    _check_requirements(doc, sources)
    listed = sorted(set(listed), key=_by_end) if "mentions" in sources else []
    if set(sources) == {"mentions"}:
        return [Candidate(s, e, max(s, phrase_start(tokens, e)), True) for s, e in listed]
    listed_starts = {end: start for start, end in listed}
    ends = set(listed_starts)
    if "entities" in sources:
        ends.update(tokens.entity_starts)
    if "phrases" in sources:
        ends.update(phrase_ends(tokens))
    candidates = []
    for end in sorted(ends):
        is_inside_entity = tokens.entity_labels[end - 1] and end not in tokens.entity_starts
        if is_inside_entity and end not in listed_starts or is_name_before_title(tokens, end):
            continue
        core = phrase_start(tokens, end)
        start = listed_starts.get(end, core)
        # The tagger may leave a modifier out, but not part of a word or of a name.
        if start > core and not (tokens.spaced[start - 1] and tokens.full_tags[start - 1] == "NNG"):
            start = core
        candidates.append(Candidate(start, end, max(start, core), end in listed_starts))
    return candidates


def _check_requirements(doc: Doc, sources: Collection[Source]) -> None:
    for source, attribute, component in (
        ("entities", "ENT_IOB", "ner"),
        ("phrases", "DEP", "parser"),
    ):
        if source in sources and not doc.has_annotation(attribute):
            raise ValueError(
                f"Coreference needs the '{component}' component to run before it. Enable that, "
                f"disable 'coref' too, or take \"{source}\" out of its `candidates` setting."
            )
