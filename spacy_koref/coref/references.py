"""Read-only views of a Doc's dropped subjects and quotations."""

from dataclasses import dataclass

from spacy.tokens import Doc, Span

from ..annotation.references import DROPPED_KEY, QUOTES_KEY, WRITER, get_names, get_references
from .main_mention import Names, find_name, plain_words
from .views import coref_cluster


@dataclass(frozen=True)
class DroppedSubject:
    """A predicate whose subject its sentence does not mention.

    antecedent: the entity's last mention before the predicate, or else its first. None for a
        speaker who is never mentioned.
    speaker: the label of the speaker who is the subject, or "writer" in a text without turns.
    score: the probability that the entity is right, or None in gold data.
    """

    predicate: Span
    antecedent: Span | None
    speaker: str | None
    score: float | None


@dataclass(frozen=True)
class Quote:
    """A direct quotation, with its marks.

    speaker: the nearest mention of whoever says it, or None if that is not known.
    name: their name, or else the words of their main mention, or else their label in a dialogue.
    score: the probability that the speaker is right, or None.
    """

    span: Span
    speaker: Span | None
    name: str | None
    score: float | None


def dropped_subjects(doc: Doc) -> list[DroppedSubject]:
    return [DroppedSubject(*reference) for reference in get_references(doc, DROPPED_KEY)]


def quotes(doc: Doc) -> list[Quote]:
    names, found = get_names(doc), []
    for span, mention, speaker, score in get_references(doc, QUOTES_KEY):
        label = None if speaker == WRITER else speaker
        name = label if mention is None else entity_name(mention, names, otherwise=label)
        found.append(Quote(span, mention, name, score))
    return found


def entity_name(mention: Span, names: Names | None, *, otherwise: str | None = None) -> str:
    """The name of a mention's entity, or `otherwise`, or the words of its main mention."""
    chain = coref_cluster(mention)
    main = mention if chain is None else chain.main
    return find_name(main, names) or otherwise or plain_words(main)
