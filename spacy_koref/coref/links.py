"""From links between mentions to the chains on a Doc."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from spacy.tokens import Doc

from ..annotation import cluster_keys, set_clusters
from ..annotation.chains import SCORES
from ..annotation.references import clear_references
from ..grouping import DisjointSets

Extent = tuple[int, int]
Link = tuple[int, int, float]  # two mentions, and the probability that they corefer


def write_chains(
    doc: Doc, extents: Sequence[Extent], links: Iterable[Link], singletons: Iterable[int] = ()
) -> None:
    """Store each connected group of mentions as a chain, and the `singletons` left unlinked.

    A chain's `attrs["scores"]` holds, for each mention, the score of the link that it made, or
    if it made none, that of the best link to it. A singleton's is None.
    """
    sets = DisjointSets(len(extents))
    made: dict[int, float] = {}
    received: dict[int, float] = {}
    for mention, other, score in links:
        sets.join(mention, other)
        made[mention] = max(score, made.get(mention, 0.0))
        received[other] = max(score, received.get(other, 0.0))
    scores = received | made
    chains = defaultdict(list)
    for mention in {*scores, *singletons}:
        chains[sets.find(mention)].append(doc[slice(*extents[mention])])
    set_clusters(doc, chains.values())
    clear_references(doc)  # those of an earlier resolver would point into chains that are gone
    score_of = {extents[mention]: round(float(score), 3) for mention, score in scores.items()}
    for key in cluster_keys(doc):
        group = doc.spans[key]
        group.attrs[SCORES] = [score_of.get((span.start, span.end)) for span in group]
