"""Carry dropped subjects and quotations over to a Doc that was rebuilt with other tokens."""

from collections.abc import Callable, Iterable

from spacy.tokens import Doc, Span

from ..annotation import TokenIndex, cluster_keys, get_spans
from ..annotation.references import (
    DROPPED_KEY,
    ENTITY_TYPE,
    QUOTES_KEY,
    SPEAKER,
    Reference,
    get_references,
    set_references,
)
from .gold import Range

Move = Callable[[Span], Range | None]  # to characters of the other Doc


def carry_references(
    source: Doc,
    target: Doc,
    move: Move,
    *,
    move_mention: Move | None = None,
    keys: Iterable[str] = (DROPPED_KEY, QUOTES_KEY),
) -> None:
    """`target` has its chains already. They get their speakers and types too."""
    index, move_mention = TokenIndex(target), move_mention or move

    def moved(span: Span | None, how: Move) -> Span | None:
        characters = None if span is None else how(span)
        tokens = index.covering(*characters) if characters else None
        return target[tokens[0] : tokens[1]] if tokens else None

    for key in (key for key in keys if key in source.spans):
        references = [
            Reference(place, moved(mention, move_mention), speaker, score)
            for span, mention, speaker, score in get_references(source, key)
            if (place := moved(span, move))
        ]
        set_references(target, key, references)
    chains = {(m.start, m.end): key for key in cluster_keys(target) for m in target.spans[key]}
    for key in cluster_keys(source):
        attrs, mentions = source.spans[key].attrs, get_spans(source, key)
        first = moved(mentions[0], move_mention) if mentions else None
        if first and (chain := chains.get((first.start, first.end))):
            known = {name: attrs[name] for name in (SPEAKER, ENTITY_TYPE) if attrs.get(name)}
            target.spans[chain].attrs.update(known)
