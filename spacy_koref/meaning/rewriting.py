"""A Doc's text, rewritten so that each sentence stands alone."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import get_args

from spacy.tokens import Doc, Span

from ..korean.reference.pronouns import find_pronoun
from ..korean.rewriting.mentions import Kind, is_reflexive
from ..korean.tokens.normalize import normalize
from .entities import Entities, Entity
from .layout import Layout
from .proposals import Proposal, for_lone_speakers, for_mentions, for_subjects

KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True)
class Change:
    """`doc.text[start_char:end_char]` becomes `text`, which lies between the resolved offsets.

    mention: None for an inserted subject, whose `start_char` equals its `end_char`.
    antecedent: the mention that gave the words. None for a speaker who is never mentioned.
    score: the probability that the entity is right, or None where the pipeline gives none.
    speaker: the label of the speaker who is the entity.
    """

    mention: Span | None
    antecedent: Span | None
    text: str
    start_char: int
    end_char: int
    resolved_start_char: int
    resolved_end_char: int
    score: float | None
    speaker: str | None
    kind: Kind


@dataclass(frozen=True)
class Rewriting:
    """sentences: the new text of each of `doc.sents`.
    changes: in the order of the text. They never overlap.
    """

    text: str
    sentences: list[str]
    changes: list[Change]


def rewrite(
    doc: Doc,
    *,
    kinds: Collection[str],
    min_confidence: float,
    speakers: bool,
    quotations: bool,
    brackets: bool,
) -> Rewriting:
    """See `spacy_koref.rewrite`."""
    _check(doc, kinds, min_confidence)
    entities, layout = Entities(doc), Layout(doc)
    proposals = [*for_mentions(entities, layout), *for_subjects(doc, entities, layout)]
    if speakers:
        proposals += for_lone_speakers(doc, entities, layout)
    by_sentence: dict[int, list[Proposal]] = defaultdict(list)
    for each in proposals:
        is_allowed = (speakers or not each.is_personal) and (quotations or not each.is_quoted)
        if each.edit.kind in kinds and is_allowed and _is_sure(each, min_confidence):
            by_sentence[each.sentence].append(each)
    mentioned = _mentions_by_sentence(entities, layout)
    changes: list[Change] = []
    sentences = []
    for number, sentence in enumerate(layout.sentences):
        first = len(changes)
        for proposal in _needed(by_sentence[number], sentence, mentioned[number], layout):
            shift = changes[-1].resolved_end_char - changes[-1].end_char if changes else 0
            changes.append(_change(proposal, sentence, shift, brackets=brackets))
        sentences.append(
            _apply(layout.text, changes[first:], sentence.start_char, sentence.end_char)
        )
    return Rewriting(_apply(layout.text, changes, 0, len(layout.text)), sentences, changes)


def _check(doc: Doc, kinds: Collection[str], min_confidence: float) -> None:
    if not isinstance(doc, Doc):
        raise TypeError(f"rewrite takes a Doc, as in rewrite(nlp(text)), not {type(doc).__name__}.")
    if isinstance(kinds, str) or not isinstance(kinds, Collection) or not {*kinds} <= {*KINDS}:
        raise ValueError(f"kinds must be a list of some of {', '.join(KINDS)}, not {kinds!r}.")
    if not 0 <= min_confidence <= 1:
        raise ValueError(f"min_confidence must be from 0 to 1, not {min_confidence!r}.")


def _is_sure(proposal: Proposal, min_confidence: float) -> bool:
    """A plain noun tells less than a name, and is more often wrong, so it gets half the doubt."""
    doubt = 1 - min_confidence
    least = min_confidence if proposal.naming.name else round(1 - doubt / 2, 6)
    return proposal.score is None or proposal.score >= least


def _mentions_by_sentence(
    entities: Entities, layout: Layout
) -> dict[int, dict[Entity, list[Span]]]:
    """Those outside quotations: the writer's own."""
    found: dict[int, dict[Entity, list[Span]]] = defaultdict(lambda: defaultdict(list))
    for entity in entities.chains:
        for mention, _ in entity.mentions:
            if not layout.is_quoted[mention.end - 1]:
                found[layout.sentence_of(mention)][entity].append(mention)
    return found


def _needed(
    proposals: list[Proposal], sentence: Span, mentioned: dict[Entity, list[Span]], layout: Layout
) -> Iterator[Proposal]:
    """A sentence's changes in order: each entity's first, unless the sentence names it already."""
    if not proposals:
        return
    own_words = _squeezed("".join(t.text for t in sentence if not layout.is_quoted[t.i]))
    named: set[tuple[Entity, bool]] = set()
    reached, has_subject = sentence.start, False
    for each in sorted(proposals, key=lambda p: (p.edit.start, p.mention is not None, -p.edit.end)):
        entity, mentions = each.entity, mentioned[each.entity]
        words = _squeezed(sentence.text) if each.is_quoted else own_words
        name = each.naming.name
        if len(name) > 1:
            is_named = _squeezed(name) in words
        else:
            is_named = _squeezed(each.naming.full) in words or not all(map(find_pronoun, mentions))
        is_spare = each.mention is None and (has_subject or not all(map(is_reflexive, mentions)))
        if is_named or is_spare or (entity, each.is_quoted) in named or each.edit.start < reached:
            continue
        named.update({(entity, True), (entity, each.is_quoted)})
        reached, has_subject = (
            max(each.edit.end, each.edit.head),
            has_subject or each.mention is None,
        )
        yield each


def _change(proposal: Proposal, sentence: Span, shift: int, *, brackets: bool) -> Change:
    doc, edit, entity = sentence.doc, proposal.edit, proposal.entity
    if proposal.mention is None:
        start = end = doc[edit.start].idx
        kept, new = "", f"({edit.text}) " if brackets else f"{edit.text} "
    else:
        old = doc[edit.start : edit.head if brackets else edit.end]
        start, end = old.start_char, old.end_char
        kept, new = (old.text, f"({edit.name})") if brackets else ("", edit.text)
    if not unicodedata.is_normalized("NFC", sentence.text):
        new = unicodedata.normalize("NFD", new)
    text = kept + new
    offsets = start, end, start + shift, start + shift + len(text)
    return Change(
        proposal.mention, entity.main, text, *offsets, proposal.score, entity.speaker, edit.kind
    )


def _apply(text: str, changes: Iterable[Change], start: int, end: int) -> str:
    pieces = []
    for change in changes:
        pieces += [text[start : change.start_char], change.text]
        start = change.end_char
    return "".join([*pieces, text[start:end]])


def _squeezed(text: str) -> str:
    return "".join(normalize(text).split())
