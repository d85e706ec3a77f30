"""The `koref_rule_coref` component: the ranker's rules alone, which need no training."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..annotation.chains import back_up_scores
from ..glue.needs import StandsAside
from ..korean.tokens.morphemes import Morphemes
from .features.korean.analysis import Analysis
from .features.korean.candidates import gather
from .links import write_chains
from .scoring import score_coref


class RuleResolver(StandsAside):
    task = "coref"
    check_tokens: Callable[[Doc], None] | None = None  # set by the factory

    def __init__(self, name: str = "koref_rule_coref") -> None:
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        if self.check_tokens:
            self.check_tokens(doc)
        with self._or_stand_aside(doc):
            self._resolve(doc)
        return doc

    def _resolve(self, doc: Doc) -> None:
        if analysis := analyse(doc):
            table = analysis.table
            extents = list(zip(table.start.tolist(), table.end.tolist()))
            options = [(mention, antecedent, 1.0) for mention, antecedent, _ in analysis.ruled()]
            write_chains(doc, extents, analysis.choose_links(options, threshold=0.5))
            back_up_scores(doc)
        else:
            write_chains(doc, [], [])

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        return score_coref(examples, match="head")


def analyse(doc: Doc) -> Analysis | None:
    """Apply the rules to a Doc's entities and noun phrases, if it has any."""
    tokens = Morphemes(doc)
    candidates = gather(doc, tokens, ("entities", "phrases"), {}) if len(doc) else []
    return Analysis(doc, tokens, candidates, ()) if candidates else None
