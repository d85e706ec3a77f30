"""Score mention detection by character, so gold and found Docs may have different tokens."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Span
from spacy.training import Example
from spacy.util import registry

from ..annotation import (
    FULL_SCOPE,
    MENTIONS_KEY,
    get_mentions,
    get_scope,
    get_spans,
    has_coreference,
)

SCOPES = frozenset({FULL_SCOPE, "people", "names"})

# Korean is head-final, so a mention's last character stands for its head.
MATCHES: dict[str, Callable[[Span], Hashable]] = {
    "exact": lambda span: (span.start_char, span.end_char),
    "head": lambda span: span.end_char,
}


def score_mentions(
    examples: Iterable[Example], *, match: str = "exact", **kwargs: Any
) -> dict[str, Any]:
    """Precision, recall and F1 over the examples whose reference has mentions. None if none has.

    A found span that is labelled with another scope than its reference's is not scored.
    match: "exact" compares both edges of a mention, "head" its last character.
    """
    _check_match(match)
    annotated = [example for example in examples if has_coreference(example.reference)]
    if not annotated:
        return dict.fromkeys(["mentions_p", "mentions_r", "mentions_f"])
    scopes = SCOPES | {get_scope(example.reference) for example in annotated}
    identify, score = MATCHES[match], PRFScore()
    for example in annotated:
        reference, predicted = example.reference, example.predicted
        if predicted.text.rstrip() != reference.text.rstrip():
            raise ValueError(
                f"Cannot score a prediction for another text than {reference[:8].text!r}"
            )
        others = scopes - {get_scope(reference)}
        found = [s for s in get_spans(predicted, MENTIONS_KEY) if s.label_ not in others]
        score.score_set(set(map(identify, found)), set(map(identify, get_mentions(reference))))
    return {"mentions_p": score.precision, "mentions_r": score.recall, "mentions_f": score.fscore}


@registry.scorers("spacy_koref.MentionScorer.v1")
def make_mention_scorer(match: str = "exact") -> Callable[..., dict[str, Any]]:
    _check_match(match)
    return partial(score_mentions, match=match)


def _check_match(match: str) -> None:
    if match not in MATCHES:
        raise ValueError(f"match must be one of {', '.join(MATCHES)}, not {match!r}")
