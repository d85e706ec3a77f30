"""Find each gold Doc's prediction in another file, which may differ in order, ids and spacing."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from spacy.tokens import Doc, Span

from ..annotation import (
    DOC_ID,
    MENTIONS_KEY,
    TokenIndex,
    get_clusters,
    get_spans,
    has_coreference,
    set_clusters,
)
from ..annotation.graphs import get_records, set_record
from .carrying import carry_references
from .errors import record
from .gold import Range, make_doc
from .layout import words_of
from .projection import _letters


def pair_up(
    predictions: list[Doc], golds: list[Doc], losses: Counter[str]
) -> list[tuple[Doc, Doc]]:
    """Docs pair by their text without whitespace; where that repeats, by id and then in order."""
    waiting: dict[str, list[Doc]] = defaultdict(list)
    for doc in predictions:
        waiting["".join(doc.text.split())].append(doc)
    pairs, missing = [], []
    for gold in golds:
        if not (letters := "".join(gold.text.split())):
            continue
        if not (candidates := waiting[letters]):
            missing.append(gold)
            continue
        name = gold.user_data.get(DOC_ID)
        at = next((i for i, doc in enumerate(candidates) if doc.user_data.get(DOC_ID) == name), 0)
        pairs.append((_respaced(candidates.pop(at), gold.text), gold))
    if missing:
        raise ValueError(
            f"No prediction has the text of {len(missing):,} of the {len(golds):,} gold documents. "
            f"The first is {missing[0].user_data.get(DOC_ID)!r}: {missing[0].text[:40]!r}"
        )
    record(losses, "predictions with no gold", sum(len(d) for text, d in waiting.items() if text))
    return pairs


def _respaced(doc: Doc, text: str) -> Doc:
    """The same annotation on a text that differs in whitespace. Scorers compare by character."""
    if doc.text.rstrip() == text.rstrip():
        return doc
    source, target = _letters(doc.text), _letters(text)

    def move(start: int, end: int) -> Range:
        first, last = bisect_left(source, start), bisect_left(source, end) - 1
        return (target[first], target[last] + 1) if first <= last else (0, 0)

    words = [
        replace(word, start=start, end=end)
        for word in words_of(doc)
        for start, end in [move(word.start, word.end)]
    ]
    moved = make_doc(doc.vocab, text, words, doc.user_data.get(DOC_ID, ""))
    index = TokenIndex(moved)

    def moved_spans(spans: Iterable[Span]) -> list[Span]:
        extents = ((index.covering(*move(s.start_char, s.end_char)), s.label_) for s in spans)
        return [Span(moved, *extent, label=label) for extent, label in extents if extent]

    if doc.has_annotation("ENT_IOB"):
        moved.set_ents(moved_spans(doc.ents), default="outside")
    if has_coreference(doc):
        moved.spans[MENTIONS_KEY] = moved_spans(get_spans(doc, MENTIONS_KEY))
        set_clusters(moved, map(moved_spans, get_clusters(doc)))
    carry_references(doc, moved, lambda span: move(span.start_char, span.end_char))
    for sentence, graph in get_records(doc):
        for span in moved_spans([sentence]):
            set_record(span, graph._replace(alignments=None))
    return moved
