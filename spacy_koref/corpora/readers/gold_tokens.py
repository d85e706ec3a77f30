"""A reader that gives a pipeline the corpus's own tokens and sentences, as shared tasks do."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import registry

from ...annotation import SPEAKERS_KEY
from ...words import sentence_starts

Reader = Callable[[Language], Iterable[Example]]
_DONE = "has_gold_tokens"


@registry.readers("spacy_koref.WithGoldTokens.v1")
def create_reader(corpus: Reader) -> Reader:
    return partial(_read, corpus)


def copy_tokens(gold: Doc) -> Doc:
    """A Doc with the tokens, sentences and speakers of `gold`, and nothing else."""
    doc = Doc(
        gold.vocab,
        words=[token.text for token in gold],
        spaces=[bool(token.whitespace_) for token in gold],
        sent_starts=sentence_starts(gold).tolist(),
        user_data={_DONE: True},
    )
    if turns := gold.spans.get(SPEAKERS_KEY):
        doc.spans[SPEAKERS_KEY] = [Span(doc, turn.start, turn.end, turn.label) for turn in turns]
    return doc


def _read(corpus: Reader, nlp: Language) -> Iterator[Example]:
    for example in corpus(nlp):
        # Our corpus reader gives the same examples in every epoch.
        if _DONE not in example.predicted.user_data:
            example.predicted = copy_tokens(example.reference)
        yield example
