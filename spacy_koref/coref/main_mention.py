"""The mention that says best what a chain is about."""

from collections.abc import Iterable

from spacy.tokens import Span

from ..korean.reference.descriptions import describe


def find_main(mentions: Iterable[Span]) -> Span:
    """The fullest name, else the first noun phrase, else the first mention. Earlier wins a tie."""

    def rank(mention: Span) -> tuple[int, int, int]:
        description = describe(mention)
        return -description.name_length if description else 1, mention.start, mention.end

    return min(mentions, key=rank)
