"""Korean candidate mentions, one for each head."""

from collections.abc import Collection
from typing import NamedTuple

from spacy.tokens import Doc

from ....korean.reference.noun_phrases import (
    is_name_before_title,
    phrase_ends,
    phrase_start,
    with_suffixes,
)
from ....korean.reference.roles import is_bare_noun
from ....korean.tokens.morphemes import Morphemes
from ...candidates import Listed, Source, check_requirements


class Candidate(NamedTuple):
    start: int
    end: int
    core_start: int  # where its base noun phrase starts, without clauses or possessors
    label: str | None  # its label among the Doc's mentions, if it is one of them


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
        if start > core and not is_bare_noun(tokens, start - 1):
            start = core
        candidates.append(Candidate(start, end, max(start, core), label))
    return candidates
