"""Score coreference by character, so gold and found Docs may have different tokens."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import registry

from ..annotation import get_clusters, get_mentions, get_scope, has_coreference
from .metrics import METRICS, Chains, conll_f1, count_corpus

Identify = Callable[[Span], Hashable]

# Korean is head-final, so a mention's last character stands for its head.
MATCHES: dict[str, Identify] = {
    "exact": lambda span: (span.start_char, span.end_char),
    "head": lambda span: span.end_char,
}


def score_coref(
    examples: Iterable[Example], *, match: str = "exact", singletons: bool = False, **kwargs: Any
) -> dict[str, Any]:
    """F1 from 0 to 1, over the examples whose reference has coreference. None if none has.

    match: "exact" compares both edges of a mention, "head" its last character.
    singletons: whether chains of one mention count.
    """
    _check_match(match)
    by_scope: dict[str, list[tuple[Chains, Chains]]] = defaultdict(list)
    for example in examples:
        if has_coreference(example.reference):
            pair = _pair(example, MATCHES[match], 1 if singletons else 2)
            by_scope[get_scope(example.reference)].append(pair)
    if not by_scope:
        names = [f"coref_{name}_f" for name in ("conll", *METRICS, "macro")]
        return dict.fromkeys([*names, "coref_per_scope"])
    scopes = {scope: count_corpus(pairs) for scope, pairs in sorted(by_scope.items())}
    first, *others = scopes.values()
    totals = {name: sum((other[name] for other in others), first[name]) for name in METRICS}
    return {
        "coref_conll_f": conll_f1(totals),
        **{f"coref_{name}_f": counts.f1 for name, counts in totals.items()},
        "coref_macro_f": sum(map(conll_f1, scopes.values())) / len(scopes),
        "coref_per_scope": {scope: {"f": conll_f1(counts)} for scope, counts in scopes.items()},
    }


@registry.scorers("spacy_koref.CorefScorer.v1")
def make_coref_scorer(
    match: str = "exact", singletons: bool = False
) -> Callable[..., dict[str, Any]]:
    _check_match(match)
    return partial(score_coref, match=match, singletons=singletons)


def _check_match(match: str) -> None:
    if match not in MATCHES:
        raise ValueError(f"match must be one of {', '.join(MATCHES)}, not {match!r}")


def _pair(example: Example, identify: Identify, smallest: int) -> tuple[Chains, Chains]:
    reference = example.reference
    if example.predicted.text.rstrip() != reference.text.rstrip():
        raise ValueError(f"Cannot score a prediction for another text than {reference[:8].text!r}")
    gold = _chains(reference, identify, smallest)
    found = _chains(example.predicted, identify, smallest)
    if get_scope(reference) == "people":
        # A chain of places or things is unmarked there, not wrong.
        marked = set(map(identify, get_mentions(reference)))
        found = [chain for chain in found if chain & marked]
    return gold, found


def _chains(doc: Doc, identify: Identify, smallest: int) -> list[set[Hashable]]:
    """Disjoint sets: where two mentions count as one, the earlier chain keeps it."""
    seen: set[Hashable] = set()
    chains = []
    for cluster in get_clusters(doc):
        if len(chain := set(map(identify, cluster)) - seen) >= smallest:
            chains.append(chain)
            seen |= chain
    return chains
