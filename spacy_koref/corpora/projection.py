"""Move predicted chains onto a gold Doc's tokens, which the official scorers insist on."""

from bisect import bisect_left, bisect_right
from collections import Counter

from spacy.tokens import Doc, Span

from ..annotation import get_clusters, get_mentions, get_scope
from ..annotation.references import DROPPED_KEY, QUOTES_KEY, clear_references
from .carrying import carry_references
from .errors import record
from .gold import Range, add_chains, get_heads, set_heads
from .layout import words_of


def project_chains(predicted: Doc, gold: Doc, *, losses: Counter[str] | None = None) -> Doc:
    """Return a copy of `gold` that has the chains of `predicted` in place of its own.

    The texts may differ in whitespace. A mention grows to whole gold tokens, and one that crosses
    a gold sentence boundary keeps its last sentence, where a Korean head is. Dropped subjects and
    quotations are replaced too, where the gold marks them.
    """
    if "".join(predicted.text.split()) != "".join(gold.text.split()):
        raise ValueError(f"Cannot project a prediction for another text than {gold[:8].text!r}")
    source, target = _letters(predicted.text), _letters(gold.text)
    words = words_of(gold)
    starts = [word.start for word in words]
    sentences = [0, *(position for position, word in enumerate(words) if word.starts_sentence)]

    def touched(span: Span) -> Range | None:
        """The first and the last gold word."""
        start, end = bisect_left(source, span.start_char), bisect_left(source, span.end_char)
        if start == end:
            return None
        return bisect_right(starts, target[start]) - 1, bisect_right(starts, target[end - 1]) - 1

    def grown(span: Span) -> Range | None:
        return (words[edges[0]].start, words[edges[1]].end) if (edges := touched(span)) else None

    def as_mention(span: Span) -> Range | None:
        if not (edges := touched(span)):
            return None
        sentence = sentences[bisect_right(sentences, edges[1]) - 1]
        return words[max(edges[0], sentence)].start, words[edges[1]].end

    chains: list[list[Range]] = []
    heads: dict[Range, int] = {}
    given = get_heads(predicted)
    for cluster in get_clusters(predicted):
        chains.append([])
        for span in cluster:
            if not (mention := as_mention(span)):
                record(losses, "blank mentions dropped")
                continue
            record(losses, "mentions cut at a gold sentence boundary", mention != grown(span))
            chains[-1].append(mention)
            if (head := given.get((span.start_char, span.end_char))) is not None:
                heads.setdefault(mention, max(target[bisect_left(source, head)], mention[0]))
    projected = gold.copy()
    clear_references(projected)
    add_chains(projected, chains, get_scope(gold), losses)
    set_heads(projected, _tree_heads(projected) | heads)
    marked = [key for key in (DROPPED_KEY, QUOTES_KEY) if key in gold.spans]
    carry_references(predicted, projected, grown, move_mention=as_mention, keys=marked)
    return projected


def _tree_heads(doc: Doc) -> dict[Range, int]:
    """As CorefUD has them: a mention's first word that hangs on nothing in the mention."""
    if not doc.has_annotation("DEP"):
        return {}
    return {
        (mention.start_char, mention.end_char): next(
            token.idx
            for token in mention
            if not any(mention.start <= above.i < mention.end for above in token.ancestors)
        )
        for mention in get_mentions(doc)
    }


def _letters(text: str) -> list[int]:
    """The offset of each character that is not whitespace."""
    return [offset for offset, character in enumerate(text) if not character.isspace()]
