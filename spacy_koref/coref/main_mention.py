"""The mention that says best what a chain is about, and the name in it."""

from collections.abc import Iterable

from spacy.tokens import Span

from ..korean.reference.descriptions import describe, without_title
from ..korean.tokens.normalize import normalize

Names = dict[tuple[int, int], Span]  # the name that a resolver found in a mention


def find_main(mentions: Iterable[Span], names: Names | None = None) -> Span:
    """The fullest name, else the first noun phrase, else the first mention. Earlier wins a tie."""

    def rank(mention: Span) -> tuple[int, int, int]:
        description = describe(mention)
        return -description.name_length if description else 1, mention.start, mention.end

    mentions = list(mentions)
    named = [mention for mention in mentions if (mention.start, mention.end) in (names or ())]
    return min(named or mentions, key=rank)


def find_name(mention: Span, names: Names | None) -> str | None:
    name = name_span(mention, names)
    return None if name is None else plain_words(name)


def name_span(mention: Span, names: Names | None) -> Span | None:
    """Where no resolver has marked the names, the entities and the tags tell them."""
    if names is not None:
        return names.get((mention.start, mention.end))
    description = describe(mention)
    return without_title(description.span) if description and description.name_length else None


def plain_words(span: Span) -> str:
    """With single spaces, and none where a line broke inside a token."""
    pieces = (" " if t.is_space else "".join(t.text.splitlines()) + t.whitespace_ for t in span)
    return " ".join(normalize("".join(pieces)).split())
