"""How often a resolver is right when it gives each score."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean

from spacy.training import Example

from ..annotation.references import DROPPED_KEY, QUOTES_KEY, get_references
from .reference_scoring import GoldEntities
from .views import coref_clusters

_BANDS = (0.9, 0.7, 0.5, 0.0)


def reliability(examples: Iterable[Example]) -> dict[str, dict[str, dict[str, float]]]:
    """For each kind of score and each band, by its lower edge: the count, the mean score, and the
    share that is right. The references must mark dropped subjects and quotations.
    """
    bands: dict[tuple[str, float], list[tuple[float, bool]]] = defaultdict(list)
    for example in examples:
        for kind, score, is_right in _judge(example):
            bands[kind, next(edge for edge in _BANDS if score >= edge)].append((score, is_right))
    table: dict[str, dict[str, dict[str, float]]] = defaultdict(dict)
    for (kind, edge), judged in sorted(bands.items()):
        score, right = (round(100 * fmean(column), 1) for column in zip(*judged))
        table[kind][str(edge)] = {"count": len(judged), "score": score, "right": right}
    return dict(table)


def _judge(example: Example) -> Iterator[tuple[str, float, bool]]:
    gold, doc = GoldEntities(example.reference), example.predicted
    for chain in coref_clusters(doc):
        entity = gold.entity(chain.main, chain.speaker)
        for mention, confidence in zip(chain, chain.confidences):
            if confidence is not None and mention.text != chain.main.text:
                yield "mentions", confidence, entity is not None and gold.entity(mention) == entity
    for key, place in ((DROPPED_KEY, gold.sentence), (QUOTES_KEY, gold.word)):
        wanted, found = (
            [((place(r.span.start_char), gold.entity(r.mention, r.speaker)), r.score) for r in each]
            for each in (get_references(example.reference, key), get_references(doc, key))
        )
        right = {pair for pair, _ in wanted} | (gold.mentioned if key == DROPPED_KEY else set())
        yield from ((key, score, pair in right) for pair, score in found if score is not None)
