"""A Doc as the file formats see it: words with no whitespace tokens, in sentences and chains."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from spacy.tokens import Doc, Span

from ..annotation import DOC_ID, get_clusters, get_speakers
from .errors import record
from .gold import ROOT, Range, Word, trim


def words_of(doc: Doc) -> list[Word]:
    """The inverse of `make_doc`. What hangs on a whitespace token moves up to a word."""
    text, speakers = doc.text, get_speakers(doc)
    tokens = [token for token in doc if token.text.strip()]
    positions = {token.i: position for position, token in enumerate(tokens)}
    parsed, segmented = doc.has_annotation("DEP"), doc.has_annotation("SENT_START")
    words = []
    previous = -1
    for position, token in enumerate(tokens):
        start, end = trim(text, token.idx, token.idx + len(token))
        word = Word(start, end, token.lemma_, token.pos_, token.tag_, str(token.morph))
        word.speaker = speakers[token.i]
        if segmented:
            word.starts_sentence = any(t.is_sent_start for t in doc[previous + 1 : token.i + 1])
        if parsed:
            heads = (positions[above.i] for above in token.ancestors if above.i in positions)
            word.head = next(heads, position)
            word.dep = ROOT if word.head == position else token.dep_
        words.append(word)
        previous = token.i
    return words


def document_name(doc: Doc, number: int) -> str:
    """The Doc's id on one line, or one made from its place in the file."""
    name = doc.user_data.get(DOC_ID)
    return " ".join(("" if name is None else str(name)).split()) or f"doc{number}"


@dataclass
class Layout:
    """Sentences and mentions are ranges of `words`, with the end excluded."""

    text: str
    words: list[Word]
    sentences: list[Range]
    chains: list[list[Range]]

    def form(self, word: Word, space: str = " ") -> str:
        """A word's text, without the characters that would break its row."""
        return re.sub(r"[\s\0]", space, self.text[word.start : word.end])

    def locate(self, start_char: int, end_char: int) -> Range:
        """The words that these characters touch."""
        first = bisect_right(self.words, start_char, key=lambda word: word.end)
        return first, bisect_left(self.words, end_char, key=lambda word: word.start)


def lay_out(
    doc: Doc,
    losses: Counter[str] | None,
    *,
    bracketed: bool,
    clusters: list[list[Span]] | None = None,
) -> Layout:
    """bracketed: meet the limits of the CoNLL formats, whose brackets nest within a sentence.

    clusters: the chains to write, if they are not just the Doc's.
    """
    layout = Layout(doc.text, words_of(doc), [], [])
    seen: set[Range] = set()
    for cluster in clusters or get_clusters(doc):
        chain: list[Range] = []
        enclosing: list[int] = []
        ranges = (layout.locate(span.start_char, span.end_char) for span in cluster)
        for start, end in sorted(ranges, key=lambda mention: (mention[0], -mention[1])):
            while enclosing and enclosing[-1] <= start:
                enclosing.pop()
            if start >= end:
                record(losses, "blank mentions dropped")
            elif (start, end) in seen:
                record(losses, "repeated mentions dropped")
            elif bracketed and enclosing and enclosing[-1] < end:
                record(losses, "mentions dropped for crossing another of their chain")
            else:
                chain.append((start, end))
                enclosing.append(end)
                seen.add((start, end))
        if chain:
            layout.chains.append(chain)
    starts = {position for position, word in enumerate(layout.words) if word.starts_sentence}
    if bracketed:
        crossed = starts & {inside for start, end in seen for inside in range(start + 1, end)}
        record(losses, "sentences joined to hold a mention", len(crossed))
        starts -= crossed
    layout.sentences = list(pairwise(sorted({0, *starts, len(layout.words)})))
    return layout
