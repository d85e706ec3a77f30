"""Where a noun phrase ends and its particles begin."""

from collections.abc import Callable

from spacy.tokens import Doc, Span

from .tags import BLANK_TAG, NOMINAL_TAGS, first_tag


def strip_particles(span: Span) -> Span:
    """End a span at its last nominal morpheme. A span that has none is returned as it is."""
    for token in reversed(list(span)):
        if first_tag(token.tag_) in NOMINAL_TAGS:
            return span.doc[span.start : token.i + 1]
    return span


def phrase_trimmer(doc: Doc) -> Callable[[int, int], tuple[int, int] | None]:
    """A function that takes particles, endings and blanks off a token range's edges."""
    tags = doc.to_array("TAG").tolist()
    strings = doc.vocab.strings
    loose = {tag for tag in set(tags) if strings[tag].startswith(("J", "E", "VCP", BLANK_TAG))}

    def trim(start: int, end: int) -> tuple[int, int] | None:
        while start < end and tags[end - 1] in loose:
            end -= 1
        while start < end and tags[start] in loose:
            start += 1
        return (start, end) if start < end else None

    return trim
