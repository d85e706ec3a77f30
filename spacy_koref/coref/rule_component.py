"""The `koref_rule_coref` component: the ranker's rules alone, which need no training."""

from collections.abc import Iterable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..korean.tokens.morphemes import Morphemes
from .candidates import gather
from .clustering import choose_links
from .features.korean.analysis import Analysis
from .links import write_chains
from .scoring import score_coref


@Language.factory(
    "koref_rule_coref",
    requires=["doc.ents", "token.dep"],
    assigns=["doc.spans"],
    default_score_weights={"coref_conll_f": 1.0},
)
def make_rule_coref(nlp: Language, name: str) -> "RuleResolver":
    return RuleResolver()


class RuleResolver:
    def __call__(self, doc: Doc) -> Doc:
        if analysis := analyse(doc):
            table = analysis.table
            extents = list(zip(table.start.tolist(), table.end.tolist()))
            options = [(mention, antecedent, 1.0) for mention, antecedent, _ in analysis.ruled()]
            write_chains(doc, extents, choose_links(table, options, threshold=0.5))
        else:
            write_chains(doc, [], [])
        return doc

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        return score_coref(examples, match="head")


def analyse(doc: Doc) -> Analysis | None:
    """Apply the rules to a Doc's entities and noun phrases, if it has any."""
    tokens = Morphemes(doc)
    candidates = gather(doc, tokens, ("entities", "phrases"), {}) if len(doc) else []
    return Analysis(doc, tokens, candidates, ()) if candidates else None
