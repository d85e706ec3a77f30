"""A Doc's sentences, and the parts of them that are set off from the writer's own words."""

import re

import numpy as np
from spacy.tokens import Doc, Span

from ..annotation import TokenIndex
from ..annotation.references import QUOTES_KEY, get_references
from ..korean.reference.quote_marks import find_quoted
from ..words import sentence_starts

_BRACKETED = re.compile(
    r"\((?:[^()\n]|\([^()\n]*\))*\)|（[^（）\n]*）|\[[^\[\]\n]*\]|《[^《》\n]*》|〈[^〈〉\n]*〉|<[^<>\n]*>"
)


class Layout:
    """The arrays have a value for each token.

    is_quoted: in a direct quotation.
    is_fixed: in an aside, a title or a term, as in (이하 ‘당사’), where no option changes words.
    """

    def __init__(self, doc: Doc) -> None:
        self.text, index = doc.text, TokenIndex(doc)
        opens = sentence_starts(doc)
        starts = np.flatnonzero(opens).tolist()
        self.sentences = [doc[start:end] for start, end in zip(starts, [*starts[1:], len(doc)])]
        self._numbers = np.cumsum(opens) - 1
        self.is_quoted, self.is_fixed = np.zeros((2, len(doc)), dtype=bool)
        speech = {(q.span.start, q.span.end) for q in get_references(doc, QUOTES_KEY)}
        for start, end in speech:
            self.is_quoted[start:end] = True
        for quoted in find_quoted(self.text):
            if extent := index.covering(quoted.start, quoted.end):
                is_speech = quoted.is_double or extent in speech
                (self.is_quoted if is_speech else self.is_fixed)[slice(*extent)] = True
        for aside in _BRACKETED.finditer(self.text):
            if extent := index.covering(*aside.span()):
                self.is_fixed[slice(*extent)] = True
        self.is_set_off = self.is_quoted | self.is_fixed

    def sentence_of(self, span: Span) -> int:
        """The number of the sentence in which the span ends."""
        return int(self._numbers[span.end - 1])
