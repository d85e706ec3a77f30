"""The entity that a mention belongs to, and what to call it."""

from dataclasses import dataclass, field

from spacy.tokens import Doc, Span

from ..annotation.references import WRITER, get_names
from ..coref.main_mention import name_span, plain_words
from ..coref.views import coref_clusters
from ..korean.rewriting.naming import Naming, as_reported, find_naming


@dataclass(frozen=True, eq=False)
class Entity:
    """A chain, a lone mention, or a speaker who is never mentioned.

    naming: None if there are no words for it.
    confidence: the probability that `main`, which gives the words, is this entity.
    """

    main: Span | None
    naming: Naming | None
    speaker: str | None = None
    confidence: float | None = None
    mentions: list[tuple[Span, float | None]] = field(default_factory=list)


class Entities:
    def __init__(self, doc: Doc) -> None:
        self._names = get_names(doc)
        self._by_extent: dict[tuple[int, int], Entity] = {}
        self._by_speaker: dict[str, Entity] = {}
        self.chains: list[Entity] = []
        for chain in coref_clusters(doc):
            mentions = [pair for pair in zip(chain, chain.confidences) if len(pair[0])]
            if mentions:
                main, name = chain.main, chain.name
                if name is None:
                    main = next((m for m, _ in mentions if as_reported(m)), main)
                # Any mention with the main one's name vouches for that name.
                alike = (p for m, p in mentions if m == main or (name and name in plain_words(m)))
                confidence = max((p for p in alike if p is not None), default=None)
                self.chains.append(self._add(main, chain.speaker, confidence, mentions))

    def find(self, mention: Span | None, speaker: str | None = None) -> Entity | None:
        if mention is not None and (mention.start, mention.end) in self._by_extent:
            return self._by_extent[mention.start, mention.end]
        if speaker in self._by_speaker:
            return self._by_speaker[speaker]
        if mention is None and speaker is None:
            return None
        return self._add(mention, speaker, None, [] if mention is None else [(mention, None)])

    def _add(
        self,
        main: Span | None,
        speaker: str | None,
        confidence: float | None,
        mentions: list[tuple[Span, float | None]],
    ) -> Entity:
        naming = None if main is None else find_naming(main, name_span(main, self._names))
        if speaker is not None and not (naming and naming.name):
            naming, confidence = _naming_of_speaker(speaker), None
        entity = Entity(main, naming, speaker, confidence, mentions)
        for mention, _ in mentions:
            self._by_extent.setdefault((mention.start, mention.end), entity)
        if speaker is not None:
            self._by_speaker.setdefault(speaker, entity)
        return entity


def _naming_of_speaker(label: str) -> Naming | None:
    return None if label == WRITER else Naming(label, label, label, is_person=True)
