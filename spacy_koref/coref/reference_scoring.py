"""Score dropped subjects and the speakers of quotations, by character."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Sequence

from spacy.tokens import Doc, Span
from spacy.training import Example

from ..annotation import cluster_keys, get_spans
from ..annotation.references import DROPPED_KEY, QUOTES_KEY, SPEAKER, Reference, get_references
from .metrics import Counts

# A sentence or an eojeol, and a gold entity. The entity is None for what is no gold mention.
Pairs = set[tuple[int, Hashable]]


class GoldEntities:
    """Says which gold entity a span or a speaker of either Doc stands for."""

    def __init__(self, doc: Doc) -> None:
        self._words = [word.start() for word in re.finditer(r"\S+", doc.text)]
        sentences = doc.sents if doc.has_annotation("SENT_START") else ()
        self._sentences = [sentence.start_char for sentence in sentences][1:]
        references = [*get_references(doc, DROPPED_KEY), *get_references(doc, QUOTES_KEY)]
        owners: dict[tuple[int, int], Hashable] = {}
        self._speakers: dict[str, Hashable] = {}
        for number, key in enumerate(cluster_keys(doc)):
            owners |= {_extent(mention): number for mention in get_spans(doc, key)}
            if speaker := doc.spans[key].attrs.get(SPEAKER):
                self._speakers[speaker] = number
        for _, mention, speaker, _ in references:
            # An entity with no chain goes by its one mention, or by its speaker's label.
            entity: Hashable = speaker
            if mention is not None:
                entity = owners.setdefault(_extent(mention), _extent(mention))
            if speaker:
                self._speakers.setdefault(speaker, entity)
        self.mentioned: Pairs = {(self.sentence(end - 1), e) for (_, end), e in owners.items()}
        self._by_last_word: dict[int, dict[tuple[int, int], Hashable]] = defaultdict(dict)
        for (start, end), entity in owners.items():
            self._by_last_word[self.word(end - 1)][start, end] = entity

    def word(self, character: int) -> int:
        return bisect_right(self._words, character)

    def sentence(self, character: int) -> int:
        return bisect_right(self._sentences, character)

    def entity(self, mention: Span | None, speaker: str | None = None) -> Hashable:
        """A mention stands for the nearest gold one that ends in the same eojeol."""
        if speaker is not None and speaker in self._speakers:
            return self._speakers[speaker]
        if mention is None:
            return None
        start, end = _extent(mention)
        near = self._by_last_word[self.word(end - 1)]
        nearest = min(near, key=lambda m: (abs(m[1] - end), abs(m[0] - start)), default=None)
        return near[nearest] if nearest else None


def _extent(span: Span) -> tuple[int, int]:
    return span.start_char, span.end_char


def _dropped(gold: GoldEntities, subjects: list[Reference]) -> Pairs:
    pairs = set()
    for predicate, mention, speaker, _ in subjects:
        sentence = gold.sentence(predicate.start_char)
        if speaker if mention is None else gold.sentence(mention.end_char - 1) != sentence:
            pairs.add((sentence, gold.entity(mention, speaker)))
    return pairs - gold.mentioned


def _quotes(gold: GoldEntities, quotes: list[Reference]) -> Pairs:
    return {
        (gold.word(quote.span.start_char), gold.entity(quote.mention))
        for quote in quotes
        if quote.mention is not None
    }


_TASKS = {"dropped": (DROPPED_KEY, _dropped), "quotes": (QUOTES_KEY, _quotes)}


def score_references(examples: Sequence[Example]) -> dict[str, float | None]:
    """Precision, recall and F1 over the examples whose reference marks the task, or else None.

    dropped: (sentence, entity) pairs, where the entity has no mention in that sentence.
    quotes: (quotation, speaker) pairs, where the speaker has a mention. A quotation is identified
        by the eojeol in which it opens.
    """
    totals = dict.fromkeys(_TASKS, Counts())
    for example in examples:
        docs = example.reference, example.predicted
        marked = {name: task for name, task in _TASKS.items() if task[0] in docs[0].spans}
        if not marked:
            continue
        gold = GoldEntities(example.reference)
        for name, (key, pairs_of) in marked.items():
            wanted, found = (pairs_of(gold, get_references(doc, key)) for doc in docs)
            right = len(wanted & found)
            totals[name] += Counts(right, len(wanted), right, len(found))
    return {
        f"{name}_{part}": score if counts.gold or counts.found else None
        for name, counts in totals.items()
        for part, score in zip("prf", (counts.precision, counts.recall, counts.f1))
    }
