"""Every place where an entity's name could go, however doubtful."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..annotation import get_speakers
from ..annotation.references import DROPPED_KEY, QUOTES_KEY, WRITER, get_references
from ..korean.rewriting.mentions import Edit, name_mention, person_of
from ..korean.rewriting.naming import Naming
from ..korean.rewriting.subjects import find_slot, reporting_verb
from ..korean.tokens.foreign import is_korean
from .entities import Entities, Entity
from .layout import Layout


class Proposal(NamedTuple):
    edit: Edit
    entity: Entity
    naming: Naming
    mention: Span | None
    score: float | None
    sentence: int
    is_personal: bool  # it would put a name for the first or second person
    is_quoted: bool = False


def for_mentions(entities: Entities, layout: Layout) -> Iterator[Proposal]:
    for entity in entities.chains:
        for mention, confidence in entity.mentions:
            if proposal := _for_mention(mention, entity, confidence, layout):
                yield proposal


def for_lone_speakers(doc: Doc, entities: Entities, layout: Layout) -> Iterator[Proposal]:
    """A turn's 나, or 너 between two speakers, where no chain says who it is."""
    labels = get_speakers(doc)
    everyone = set(filter(None, labels))
    known = {m.end - 1 for entity in entities.chains if entity.naming for m, _ in entity.mentions}
    for token, label in zip(doc, labels):
        if not label or token.pos_ != "PRON" or token.i in known or layout.is_quoted[token.i]:
            continue
        mention = doc[token.i : token.i + 1]
        meant = {1: {label}, 2: everyone - {label}}.get(person_of(mention), set())
        entity = entities.find(None, *meant) if len(meant) == 1 else None
        if entity and (proposal := _for_mention(mention, entity, None, layout)):
            yield proposal


def for_subjects(doc: Doc, entities: Entities, layout: Layout) -> Iterator[Proposal]:
    for number, subjects in _dropped_by_sentence(doc, entities, layout).items():
        for entity, found in subjects.items():
            predicates = sorted((predicate for predicate, _ in found), key=lambda p: p.start)
            others = [p for other in subjects if other is not entity for p, _ in subjects[other]]
            slot = find_slot(layout.sentences[number], predicates, others, layout.is_set_off)
            if slot is None or entity.naming is None:
                continue
            at, words = slot.position, entity.naming.full
            edit = Edit("subject", at, at, slot.filled_by(words), at, words)
            confidence = max((score for _, score in found if score is not None), default=None)
            is_personal = entity.speaker is not None
            score = _both(confidence, entity)
            yield Proposal(edit, entity, entity.naming, None, score, number, is_personal)


def _for_mention(
    mention: Span, entity: Entity, confidence: float | None, layout: Layout
) -> Proposal | None:
    if entity.naming is None or not is_korean(mention) or layout.is_fixed[mention.end - 1]:
        return None
    if (edit := name_mention(mention, entity.naming)) is None:
        return None
    sentence = layout.sentence_of(mention)
    within = layout.sentences[sentence]
    if edit.start < within.start or edit.end > within.end or layout.is_fixed[edit.start]:
        return None
    # 고객님 is a hearer as 당신 is, but a firm that writes 당사 is no person.
    is_speaker = entity.speaker is not None and (
        entity.speaker != WRITER or entity.naming.is_person
    )
    is_personal = person_of(mention) < 3 or (is_speaker and edit.kind != "short_form")
    is_quoted = bool(layout.is_quoted[edit.start : edit.end].any())
    score = _both(confidence, entity)
    return Proposal(edit, entity, entity.naming, mention, score, sentence, is_personal, is_quoted)


def _dropped_by_sentence(
    doc: Doc, entities: Entities, layout: Layout
) -> dict[int, dict[Entity, list[tuple[Span, float | None]]]]:
    """Each entity's predicates and their scores. Who speaks a quotation is its verb's subject."""
    found: dict[int, dict[Entity, list[tuple[Span, float | None]]]] = defaultdict(dict)
    for predicate, mention, speaker, score in get_references(doc, DROPPED_KEY):
        if not layout.is_set_off[predicate.start] and (entity := entities.find(mention, speaker)):
            found[layout.sentence_of(predicate)].setdefault(entity, []).append((predicate, score))
    for quotation, mention, speaker, score in get_references(doc, QUOTES_KEY):
        number = layout.sentence_of(quotation)
        verb = reporting_verb(quotation, layout.sentences[number])
        if number not in found and verb and (entity := entities.find(mention, speaker)):
            found[number][entity] = [(verb, score)]
    return found


def _both(confidence: float | None, entity: Entity) -> float | None:
    """The probability that a place and the entity's main mention are both this entity."""
    if confidence is None or entity.confidence is None:
        return confidence
    return round(confidence * entity.confidence, 3)
