"""Eojeols and base noun phrases."""

from collections.abc import Iterator

from spacy.errors import Errors
from spacy.tokens import Doc, Span, Token

from ...annotation.needs import check_ran
from ...words import word_extents

_NOUNS = {"NOUN", "PROPN", "PRON"}
# Labels by which a word belongs to the noun phrase that it modifies: ours, Sejong's and UD's.
_INSIDE_PHRASE = {"compound", "affix", "NP", "DP", "det", "nummod", "flat"}


def eojeols(doc: Doc) -> list[Span]:
    """The words between spaces."""
    return [doc[start:end] for start, end in word_extents(doc).tolist()]


def noun_chunks(doclike: Doc | Span) -> Iterator[tuple[int, int, int]]:
    """Flat noun phrases, with determiners and compound parts and without particles."""
    doc = doclike.doc
    if not doc.has_annotation("DEP"):
        check_ran(doc, "parser")
        raise ValueError(Errors.E029)
    label = doc.vocab.strings.add("NP")
    first = doclike.start if isinstance(doclike, Span) else 0
    last = first + len(doclike)
    chunks = []
    free_end = last
    for token in reversed(list(doclike)):
        if token.pos_ in _NOUNS and token.i < free_end and not _is_verb_stem(token):
            start, end = token.i, token.i + 1
            while start > first and _continues_into(doc[start - 1], token):
                start -= 1
            while end < free_end and doc[end].tag_ == "XSN" and doc[end].head == token:
                end += 1
            chunks.append((start, end, label))
            free_end = start
    yield from reversed(chunks)


def _is_verb_stem(token: Token) -> bool:
    """The noun in 공부하다."""
    return token.i + 1 < len(token.doc) and token.nbor().tag_.startswith(("XSV", "XSA"))


def _continues_into(token: Token, head: Token) -> bool:
    if token.dep_ == "affix" and token.head.i < token.i:
        token = token.head
    return token.dep_ in _INSIDE_PHRASE and token.i < token.head.i <= head.i
