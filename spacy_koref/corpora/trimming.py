"""Trim gold mentions that are whole eojeols, as ECMT's are, to ours, which have no particles."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import replace
from itertools import accumulate, pairwise

from spacy.tokens import Doc, Span

from ..annotation import DOC_ID, TokenIndex, get_clusters, get_scope
from ..korean.tokens.particles import strip_particles
from .carrying import carry_references
from .errors import record
from .gold import Range, Word, add_chains, add_entities, make_doc
from .layout import words_of


def trim_mentions(gold: Doc, morphemes: Doc, *, losses: Counter[str] | None = None) -> Doc:
    """Rebuild `gold` with each mention ending at its last nominal morpheme.

    morphemes: the same text from our tokenizer, whose tags say where that is.
    """
    index = TokenIndex(morphemes)
    chains: list[list[Range]] = []
    for cluster in get_clusters(gold):
        chains.append([_trim(mention, morphemes, index) for mention in cluster])
        changed = sum(new != (m.start_char, m.end_char) for new, m in zip(chains[-1], cluster))
        record(losses, "mentions trimmed of particles", changed)
    cuts = sorted({edge for chain in chains for mention in chain for edge in mention})
    words = _split(words_of(gold), cuts)
    trimmed = make_doc(gold.vocab, gold.text, words, gold.user_data.get(DOC_ID, ""))
    trimmed.user_data.update(gold.user_data)
    if gold.has_annotation("ENT_IOB"):
        add_entities(trimmed, [(e.start_char, e.end_char, e.label_) for e in gold.ents])
    add_chains(trimmed, chains, get_scope(gold), losses)
    carry_references(
        gold,
        trimmed,
        lambda span: (span.start_char, span.end_char),
        move_mention=lambda mention: _trim(mention, morphemes, index),
    )
    return trimmed


def _trim(mention: Span, morphemes: Doc, index: TokenIndex) -> Range:
    start, end = mention.start_char, mention.end_char
    if extent := index.covering(start, end):
        end = min(end, strip_particles(morphemes[extent[0] : extent[1]]).end_char)
    return start, end


def _split(words: list[Word], cuts: list[int]) -> list[Word]:
    """Cut words in pieces. The first keeps the word's annotation, and the rest hang on it."""
    edges = [
        [word.start, *cuts[bisect_right(cuts, word.start) : bisect_left(cuts, word.end)], word.end]
        for word in words
    ]
    positions = [0, *accumulate(len(own) - 1 for own in edges)]
    pieces = []
    for word, own, position in zip(words, edges, positions, strict=False):
        parsed = word.head is not None
        head = None if word.head is None else positions[word.head]
        pieces.append(replace(word, end=own[1], head=head))
        for start, end in pairwise(own[1:]):
            head = position if parsed else None
            pieces.append(Word(start, end, head=head, dep="dep", speaker=word.speaker))
    return pieces
