"""Smatch precision, recall and F1 over examples."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from spacy.training import Example
from spacy.util import registry

from ..annotation.graphs import get_records
from .graph import MULTI_SENTENCE, Graph, Node, join
from .notation import read_graph
from .smatch import Counts, smatch


@registry.scorers("spacy_koref.SmatchScorer.v1")
def make_smatch_scorer(restarts: int = 4) -> Callable[..., dict[str, Any]]:
    if restarts < 0:
        raise ValueError(f"Smatch's restarts cannot be negative: {restarts}")
    return partial(score_graphs, restarts=restarts)


def score_graphs(examples: Iterable[Example], *, restarts: int = 4, **_: Any) -> dict[str, Any]:
    """Where a gold sentence was split, its parts are joined under one `multi-sentence` node."""
    counts = []
    for example in examples:
        predicted = get_records(example.predicted)
        for span, record in get_records(example.reference):
            gold = read_graph(record.penman)
            parts = [
                read_graph(found.penman)
                for sentence, found in predicted
                if sentence.start_char < span.end_char and span.start_char < sentence.end_char
            ]
            if not parts:
                counts.append(Counts(0, 0, smatch(Graph((Node(""),)), gold, restarts=0).gold))
                continue
            whole = parts[0] if len(parts) == 1 else join(parts, MULTI_SENTENCE, "snt")
            counts.append(smatch(whole, gold, restarts=restarts))
    if not counts:
        return dict.fromkeys(("smatch_p", "smatch_r", "smatch_f"))
    total = Counts(*map(sum, zip(*counts)))
    return {
        "smatch_p": total.matched / max(total.found, 1),
        "smatch_r": total.matched / total.gold,
        "smatch_f": 2 * total.matched / (total.found + total.gold),
    }
