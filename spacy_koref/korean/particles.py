"""Particles: where they begin, and which form follows a noun."""

from spacy.tokens import Span

from .tags import NOMINAL_TAGS, first_tag


def strip_particles(span: Span) -> Span:
    """End a span at its last nominal morpheme. A span that has none is returned as it is."""
    for token in reversed(list(span)):
        if first_tag(token.tag_) in NOMINAL_TAGS:
            return span.doc[span.start : token.i + 1]
    return span
