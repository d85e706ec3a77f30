"""Who did what to whom: `doc._.clauses`."""

from collections.abc import Iterator
from dataclasses import dataclass

from spacy.tokens import Doc, Span

from ..annotation.needs import UnmetNeedError, check_ran
from ..annotation.references import DROPPED_KEY, Reference, get_references
from ..korean.clauses.frames import Frame
from ..korean.clauses.moods import Mood, find_moods
from ..korean.clauses.phrases import find_phrase
from ..korean.clauses.sentence import Sentence
from ..korean.clauses.subjects import SubjectFinder, modified_noun
from ..korean.clauses.words import Word, read_sentences
from ..korean.tokens.foreign import is_korean
from ..korean.tokens.morphemes import Morphemes
from .argument_names import LEAST_SCORE, ArgumentNames


@dataclass(frozen=True)
class Argument:
    """A noun phrase in a clause.

    span: the whole phrase without its particle, or a dropped subject's antecedent. None for a
        speaker who is never mentioned.
    name: the entity's name, or else the words of its main mention or of the phrase.
    particle: as it is written, or None if the phrase has none in this clause.
    is_dropped: whether the sentence leaves it out, so that it comes from `dropped_subjects`.
    """

    span: Span | None
    name: str
    particle: str | None = None
    is_dropped: bool = False


@dataclass(frozen=True)
class Clause:
    """A predicate with its auxiliaries, and its arguments. `lemma` is its dictionary form."""

    predicate: Span
    lemma: str
    is_negated: bool
    is_passive: bool
    mood: Mood
    subject: Argument | None
    object: Argument | None
    others: tuple[Argument, ...]


def clauses(doc: Doc) -> list[Clause]:
    """In the order of their predicates."""
    check_ran(doc, "parser")
    if all(token.is_space for token in doc):
        return []
    if not doc.has_annotation("DEP"):
        raise UnmetNeedError("doc._.clauses needs a parse. Run a pipeline that has `parser`.")
    if not doc.has_annotation("TAG") or not is_korean(doc[:]):
        raise UnmetNeedError("doc._.clauses needs Korean morphemes, as our tokenizer gives them.")
    return list(read_clauses(doc))


def read_clauses(doc: Doc) -> Iterator[Clause]:
    """Without a parse there are only predicates and dropped subjects."""
    reader = _Reader(doc)
    for words in read_sentences(doc, reader.tokens):
        yield from reader.read(Sentence(words))


class _Reader:
    def __init__(self, doc: Doc) -> None:
        self.doc, self.tokens, self.names = doc, Morphemes(doc), ArgumentNames(doc)
        self.dropped = {
            token: each
            for each in get_references(doc, DROPPED_KEY)
            if each.score is None or each.score >= LEAST_SCORE
            if each.mention is not None or each.speaker
            for token in range(each.span.start, each.span.end)
        }

    def read(self, sentence: Sentence) -> Iterator[Clause]:
        moods = find_moods(sentence)
        dropped = {frame: found for frame in sentence.frames if (found := self._dropped(frame))}
        subjects = SubjectFinder(sentence, moods, dropped).subjects
        for frame in sentence.frames:
            predicate = frame.predicate
            subject, object_ = subjects.get(frame), frame.object or modified_noun(frame)[1]
            others = [*frame.others, *filter(None, [frame.complement])]
            yield Clause(
                self.doc[slice(*predicate.extent)],
                predicate.lemma,
                predicate.is_negated,
                predicate.is_passive,
                moods[frame],
                self._argument(subject, frame, sentence) if subject else None,
                self._argument(object_, frame, sentence) if object_ else None,
                tuple(self._argument(w, frame, sentence) for w in others if w is not subject),
            )

    def _dropped(self, frame: Frame) -> Reference | None:
        return next(filter(None, map(self.dropped.get, range(*frame.predicate.extent))), None)

    def _argument(self, source: Word | Reference, frame: Frame, sentence: Sentence) -> Argument:
        if isinstance(source, Reference):
            return Argument(source.mention, self.names.of_reference(source), is_dropped=True)
        phrase = find_phrase(source, sentence, self.tokens)
        name = self.names.of_phrase(phrase)
        (start, end), (first, last) = phrase.whole, frame.predicate.extent
        if source is frame.complement or not start <= first < last < end:
            return Argument(self.doc[start:end], name, phrase.particle)
        # The clause modifies this noun, whose particle belongs to another clause.
        after = sentence.words[frame.predicate.last.number + 1].morphemes[0].token
        start, end = phrase.core
        return Argument(self.doc[start if start >= last else after : end], name)
