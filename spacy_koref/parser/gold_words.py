"""A reader that gives the parser the gold words and sentences, as "gold tokens" benchmarks do."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..annotation import TokenIndex
from .layout import WORDS_KEY

Reader = Callable[[Language], Iterable[Example]]


@registry.readers("spacy_koref.WithGoldWords.v1")
def create_reader(corpus: Reader) -> Reader:
    return partial(_read, corpus)


def with_gold_words(doc: Doc, gold: Doc) -> Doc:
    """Our tokens, cut where a gold word ends inside one. No gold tag or lemma is passed on."""
    words = [(word.idx, word.idx + len(word)) for word in gold if not word.is_space]
    edges = {edge for word in words for edge in word}
    openers = {sentence.start_char for sentence in gold.sents}
    pieces = []
    for token in doc:
        inside = [at for at in range(1, len(token)) if token.idx + at in edges]
        pieces += [(token, start, end) for start, end in pairwise([0, *inside, len(token)])]
    cut = Doc(
        doc.vocab,
        words=[token.text[start:end] for token, start, end in pieces],
        spaces=[end == len(token) and bool(token.whitespace_) for token, _, end in pieces],
        tags=[token.tag_ for token, _, _ in pieces],
        pos=[token.pos_ for token, _, _ in pieces],
        lemmas=[t.lemma_ if b - a == len(t) else t.text[a:b] for t, a, b in pieces],
        sent_starts=[token.idx + start in openers for token, start, _ in pieces],
    )
    index = TokenIndex(cut)
    cut.spans[WORDS_KEY] = [cut[slice(*at)] for word in words if (at := index.exact(*word))]
    return cut


def _read(corpus: Reader, nlp: Language) -> Iterator[Example]:
    for example in corpus(nlp):
        # Our corpus reader gives the same examples in every epoch.
        if WORDS_KEY not in example.predicted.spans and example.reference.has_annotation("DEP"):
            example.predicted = with_gold_words(example.predicted, example.reference)
        yield example
