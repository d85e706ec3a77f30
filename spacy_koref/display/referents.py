"""Whom and what a reader can pick in a Doc: its chains, and the names and speakers in none."""

from collections import Counter
from dataclasses import dataclass

from spacy.tokens import Doc, Span

from ..annotation import CLUSTER_PREFIX, cluster_keys
from ..annotation.references import ENTITY_TYPE, get_names
from ..coref.main_mention import plain_words
from ..coref.references import dropped_subjects
from ..coref.views import Cluster, coref_clusters
from ..korean.reference.descriptions import describe, without_title

PEOPLE, ORGANISATIONS, OTHERS = GROUPS = "People", "Organisations", "Other chains"
_GROUP_OF_LABEL = {
    **dict.fromkeys(("PS", "PER", "PERSON"), PEOPLE),
    **dict.fromkeys(("OG", "ORG"), ORGANISATIONS),
}
_GROUP_OF_GOLD_TYPE = {"P": PEOPLE, "O": ORGANISATIONS}

Extent = tuple[int, int]


@dataclass
class Referent:
    number: int
    label: str  # its chain's, if it has one
    group: str
    text: str
    name: str | None  # by which it is known in other documents
    speaker: str | None = None
    size: int = 0
    main: str = ""  # the words of its chain's main mention


class Referents:
    """mentions: the chains' mentions. entities: the names that are in no chain."""

    def __init__(self, doc: Doc) -> None:
        self.all: list[Referent] = []
        self.mentions: list[tuple[Extent, Referent]] = []
        self.entities: dict[Extent, Referent] = {}
        self._chained_names: set[int] = set()  # their last tokens
        self._names = get_names(doc) or {}
        keys = [key for key in cluster_keys(doc) if doc.spans[key]]
        for key, chain in zip(keys, coref_clusters(doc), strict=True):
            self._add_chain(chain, key, doc.spans[key].attrs.get(ENTITY_TYPE))
        self._by_extent = dict(reversed(self.mentions))
        self._by_speaker = {each.speaker: each for each in self.all if each.speaker}
        # One entry serves a name, so one that the resolver missed is listed with its chain.
        self._by_name = {(each.group, each.name): each for each in reversed(self.all)}
        self._add_entities(doc)
        for subject in dropped_subjects(doc):
            if subject.speaker and not self.find(subject.antecedent, subject.speaker):
                self._by_speaker[subject.speaker] = self._entry(PEOPLE, subject.speaker)

    def find(self, mention: Span | None, speaker: str | None) -> Referent | None:
        known = self._by_speaker.get(speaker or "")
        if mention is None:
            return known
        name = self._name_in(mention) or mention
        chain = self._by_extent.get((mention.start, mention.end))
        return chain or known or self.entities.get((name.start, name.end))

    def _add_chain(self, chain: Cluster, key: str, gold_type: str | None) -> None:
        mentions = {(span.start, span.end): span for span in chain if len(span)}
        if not mentions:
            return
        names = [name[-1] for name in map(self._name_in, mentions.values()) if name]
        self._chained_names.update(token.i for token in names)
        labels = Counter(token.ent_type_ for token in names if token.ent_type_)
        group = (
            _GROUP_OF_GOLD_TYPE.get(gold_type or "")
            or _GROUP_OF_LABEL.get(max(labels, key=labels.__getitem__, default=""))
            or (PEOPLE if chain.speaker else OTHERS)
        )
        name = None if group == OTHERS else chain.name
        main = plain_words(chain.main)
        text = name or chain.speaker or main
        if chain.speaker not in (None, text):
            text += f" ({chain.speaker})"
        label = key.removeprefix(CLUSTER_PREFIX)
        referent = Referent(
            len(self.all), label, group, text, name, chain.speaker, len(mentions), main
        )
        self.all.append(referent)
        self.mentions += [(extent, referent) for extent in mentions]

    def _add_entities(self, doc: Doc) -> None:
        for entity in doc.ents:
            extent, group = (entity.start, entity.end), _GROUP_OF_LABEL.get(entity.label_)
            is_chained = extent in self._by_extent or entity.end - 1 in self._chained_names
            name = plain_words(entity)
            if group and not is_chained and len(name) > 1:  # a surname alone is no name
                self.entities[extent] = self._entry(group, name)
                self.entities[extent].size += 1

    def _entry(self, group: str, text: str) -> Referent:
        if (group, text) not in self._by_name:
            self.all.append(Referent(len(self.all), "", group, text, text))
            self._by_name[group, text] = self.all[-1]
        return self._by_name[group, text]

    def _name_in(self, mention: Span) -> Span | None:
        """김민준 of 한빛전자의 김민준 대표, and 김 of 김 대표."""
        if name := self._names.get((mention.start, mention.end)):
            return name
        description = describe(mention)
        if description is None or not description.name_length:
            return None
        return without_title(description.span) or description.span[:1]
