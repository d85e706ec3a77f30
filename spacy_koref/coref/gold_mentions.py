"""A reader that gives a resolver the gold mentions, to train and score its linking alone."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from .gold import gold_entities

GOLD_MENTIONS_KEY = "gold_mentions"
Reader = Callable[[Language], Iterable[Example]]


@registry.readers("spacy_koref.WithGoldMentions.v1")
def create_reader(corpus: Reader) -> Reader:
    return partial(_read, corpus)


def add_gold_mentions(example: Example) -> None:
    """List the gold mentions on the predicted Doc, under a key that no component overwrites."""
    doc = example.predicted
    extents = sorted(gold_entities(doc, example.reference))
    doc.spans[GOLD_MENTIONS_KEY] = [doc[start:end] for start, end in extents]


def _read(corpus: Reader, nlp: Language) -> Iterator[Example]:
    for example in corpus(nlp):
        add_gold_mentions(example)
        yield example
