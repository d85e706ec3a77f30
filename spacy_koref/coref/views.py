"""Read-only views of the chains in `doc.spans`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, SpanGroup

from ..annotation import cluster_keys, get_spans
from ..annotation.chains import SCORES
from ..annotation.references import CONFIDENCES, SPEAKER, get_names
from .links import Extent
from .main_mention import Names, find_main, find_name

Scores = tuple[float | None, ...]
_MENTIONS_SHOWN = 8


@dataclass(frozen=True, repr=False)
class Cluster:
    """The mentions of one entity.

    main: the fullest name, else the first noun phrase, else the first mention.
    scores: for each mention the score of its link, or None where no resolver gave one.
    name: the fullest proper name, with no title.
    speaker: the label of the speaker who is the entity.
    confidences: for each mention the probability that it is this entity, over all its links.
    """

    main: Span
    scores: Scores
    _group: SpanGroup = field(hash=False)
    name: str | None = None
    speaker: str | None = None
    confidences: Scores = ()

    @cached_property
    def mentions(self) -> tuple[Span, ...]:
        return tuple(self._group)

    def __iter__(self) -> Iterator[Span]:
        return iter(self.mentions)

    def __len__(self) -> int:
        return len(self.mentions)

    def __getitem__(self, index: int) -> Span:
        return self.mentions[index]

    def __repr__(self) -> str:
        texts = [repr(mention.text) for mention in self.mentions[:_MENTIONS_SHOWN]]
        if len(self) > len(texts):
            texts.append(f"and {len(self) - len(texts)} more")
        return f"Cluster({self.main.text!r}: {', '.join(texts)})"


class _Chain:
    """What it takes a pass over a chain to learn. It holds no Span, which would pin the Doc."""

    def __init__(self, doc: Doc, key: str, names: Names | None) -> None:
        mentions, group = get_spans(doc, key), doc.spans[key]
        self.key, self.group = key, group
        self.extents = [(mention.start, mention.end) for mention in mentions]
        main = find_main(mentions, names)
        self.name = find_name(main, names)
        self.main = self.extents.index((main.start, main.end))
        self.scores, self.confidences = (
            _per_mention(group, SCORES),
            _per_mention(group, CONFIDENCES),
        )

    def view(self) -> Cluster:
        group, speaker = self.group, self.group.attrs.get(SPEAKER)
        return Cluster(group[self.main], self.scores, group, self.name, speaker, self.confidences)


def _per_mention(group: SpanGroup, attribute: str) -> Scores:
    values = group.attrs.get(attribute, ())
    return tuple(values) if len(values) == len(group) else (None,) * len(group)


class _Index:
    """Finds a mention's chain without a pass over all mentions, so that a loop stays linear."""

    def __init__(self, doc: Doc) -> None:
        names = get_names(doc)
        self.chains = [_Chain(doc, key, names) for key in cluster_keys(doc) if doc.spans[key]]
        self.length, self.layout = len(doc), _layout(doc)
        self.places: dict[Extent, tuple[_Chain, int]] = {}
        for chain in self.chains:
            for position, extent in enumerate(chain.extents):
                self.places.setdefault(extent, (chain, position))

    @cached_property
    def covering(self) -> dict[int, list[Extent]]:
        """The mentions that each token is in, shortest first."""
        found: dict[int, list[Extent]] = {}
        for start, end in sorted(self.places, key=lambda extent: extent[1] - extent[0]):
            for token in range(start, end):
                found.setdefault(token, []).append((start, end))
        return found

    def is_current(self, doc: Doc, extent: Extent) -> bool:
        """Whether the answer for these tokens still holds: the span groups may have changed."""
        if len(doc) != self.length:
            return False
        if extent not in self.places:
            return self.layout == _layout(doc)
        chain, position = self.places[extent]
        group = chain.group
        if doc.spans.get(chain.key) is not chain.group or len(group) != len(chain.extents):
            return False
        return (group[position].start, group[position].end) == extent


# Kept beside the Doc, because whatever is kept on it has to be serialised with it.
_indexes: WeakKeyDictionary[Doc, _Index] = WeakKeyDictionary()


def _layout(doc: Doc) -> tuple[list[str], list[SpanGroup], list[int]]:
    groups = doc.spans.data
    return list(groups), list(groups.values()), list(map(len, groups.values()))


def coref_clusters(doc: Doc) -> list[Cluster]:
    index = _indexes[doc] = _Index(doc)
    return [chain.view() for chain in index.chains]


def coref_cluster(span: Span) -> Cluster | None:
    """The chain that has exactly these tokens as a mention."""
    extent = span.start, span.end
    index = _index_for(span.doc, extent)
    return index.places[extent][0].view() if extent in index.places else None


def enclosing_cluster(span: Span) -> Cluster | None:
    """The chain of the smallest mention that holds the span: that of 정 장관, for 정."""
    around = _index_for(span.doc, (span.start, span.end)).covering.get(span.start, ())
    extent = next((extent for extent in around if span.end <= extent[1]), None)
    return None if extent is None else coref_cluster(span.doc[slice(*extent)])


def _index_for(doc: Doc, extent: Extent) -> _Index:
    index = _indexes.get(doc)
    if index is None or not index.is_current(doc, extent):
        index = _indexes[doc] = _Index(doc)
    return index
