"""The `koref_rule_mentions` component: mentions by the rules of Choi, Park and Lee (2015)."""

from collections.abc import Iterable

from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span

from ..annotation import MENTIONS_KEY
from ..annotation.needs import UnmetNeedError, check_ran
from ..glue.needs import StandsAside
from ..glue.pipe import Scorer
from ..korean.reference.longest_phrases import longest_phrases
from ..korean.tokens.particles import phrase_trimmer


class RuleMentions(Pipe, StandsAside):
    """Finds nested mentions in the parse and the entities. It needs no training."""

    task = "mentions"

    def __init__(self, name: str, scorer: Scorer | None) -> None:
        self.name = name
        self.scorer = scorer

    def __call__(self, doc: Doc) -> Doc:
        with self._or_stand_aside(doc):
            doc.spans[MENTIONS_KEY] = self._find(doc)
        return doc

    def _find(self, doc: Doc) -> list[Span]:
        if not (doc.has_annotation("DEP") and doc.has_annotation("TAG")):
            check_ran(doc, "parser")
            raise UnmetNeedError(
                f"The component '{self.name}' needs the Korean tokenizer's tags and a parse. Run "
                "'parser' before it; in training, list that in the corpus's `annotate` setting."
            )
        trim = phrase_trimmer(doc)
        entities = [extent for entity in doc.ents if (extent := trim(entity.start, entity.end))]
        starts: dict[int, int] = {}
        for start, end in _widened(longest_phrases(doc), entities):
            starts[end] = min(start, starts.get(end, start))
        extents = {(start, end) for end, start in starts.items()}.union(entities)
        ordered = sorted(extents, key=lambda extent: (extent[0], -extent[1]))
        return [doc[start:end] for start, end in ordered]


def _widened(
    phrases: Iterable[tuple[int, int]], entities: list[tuple[int, int]]
) -> list[tuple[int, int]]:
    """Move each edge that is inside an entity out to the entity's own."""
    around = {edge: (start, end) for start, end in entities for edge in range(start + 1, end)}
    return [
        (around[start][0] if start in around else start, around[end][1] if end in around else end)
        for start, end in phrases
    ]
