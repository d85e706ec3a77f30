"""Move predicted chains onto a gold Doc's tokens, which the official scorers insist on."""

from bisect import bisect_left, bisect_right
from collections import Counter

from spacy.tokens import Doc

from ..annotation import get_clusters, get_scope
from .errors import record
from .gold import Range, add_chains
from .layout import words_of


def project_chains(predicted: Doc, gold: Doc, *, losses: Counter[str] | None = None) -> Doc:
    """Return a copy of `gold` that has the chains of `predicted` in place of its own.

    The texts may differ in whitespace. A mention grows to whole gold tokens, and one that crosses
    a gold sentence boundary keeps its last sentence, where a Korean head is.
    """
    if "".join(predicted.text.split()) != "".join(gold.text.split()):
        raise ValueError(f"Cannot project a prediction for another text than {gold[:8].text!r}")
    source, target = _letters(predicted.text), _letters(gold.text)
    words = words_of(gold)
    starts = [word.start for word in words]
    sentences = [0, *(position for position, word in enumerate(words) if word.starts_sentence)]
    chains: list[list[Range]] = []
    for cluster in get_clusters(predicted):
        chains.append([])
        for span in cluster:
            start, end = bisect_left(source, span.start_char), bisect_left(source, span.end_char)
            if start == end:
                record(losses, "blank mentions dropped")
                continue
            first, last = (bisect_right(starts, target[edge]) - 1 for edge in (start, end - 1))
            sentence = sentences[bisect_right(sentences, last) - 1]
            record(losses, "mentions cut at a gold sentence boundary", first < sentence)
            chains[-1].append((words[max(first, sentence)].start, words[last].end))
    projected = gold.copy()
    add_chains(projected, chains, get_scope(gold), losses)
    return projected


def _letters(text: str) -> list[int]:
    """The offset of each character that is not whitespace."""
    return [offset for offset, character in enumerate(text) if not character.isspace()]
