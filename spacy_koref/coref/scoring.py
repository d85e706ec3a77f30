"""Score coreference by character, so gold and found Docs may have different tokens."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from functools import partial
from statistics import fmean
from typing import Any

from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import registry

from ..annotation import GENRE, get_clusters, get_mentions, get_scope, has_coreference
from .metrics import METRICS, Chains, Counts, conll_f1, count_corpus
from .reference_scoring import score_references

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

    Dropped subjects and quotations are scored too, and each genre that the references name.

    match: "exact" compares both edges of a mention, "head" its last character.
    singletons: whether chains of one mention count.
    """
    _check_match(match)
    examples = list(examples)
    groups: dict[tuple[str, str | None], list[tuple[Chains, Chains]]] = defaultdict(list)
    for example in examples:
        if has_coreference(gold := example.reference):
            pair = _pair(example, MATCHES[match], 1 if singletons else 2)
            groups[get_scope(gold), gold.user_data.get(GENRE)].append(pair)
    counts = {group: count_corpus(pairs) for group, pairs in groups.items()}
    totals = _sum(counts.values())
    scopes = _conll_by((scope, each) for (scope, _), each in counts.items())
    genres = _conll_by((genre, each) for (_, genre), each in counts.items() if genre)
    return {
        "coref_conll_f": conll_f1(totals) if counts else None,
        **{f"coref_{name}_f": each.f1 if counts else None for name, each in totals.items()},
        "coref_macro_f": fmean(scopes.values()) if scopes else None,
        "coref_per_scope": {scope: {"f": score} for scope, score in scopes.items()} or None,
        "coref_genre_f": fmean(genres.values()) if genres else None,
        "coref_per_genre": {genre: {"f": score} for genre, score in genres.items()} or None,
        **score_references(examples),
    }


def _sum(parts: Collection[dict[str, Counts]]) -> dict[str, Counts]:
    return {name: sum((part[name] for part in parts), Counts()) for name in METRICS}


def _conll_by(parts: Iterable[tuple[str, dict[str, Counts]]]) -> dict[str, float]:
    by_name = defaultdict(list)
    for name, counts in parts:
        by_name[name].append(counts)
    return {name: conll_f1(_sum(by_name[name])) for name in sorted(by_name)}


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
