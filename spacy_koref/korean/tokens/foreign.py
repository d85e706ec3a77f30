"""Noticing a Doc of another tokenizer or another language."""

import re
import warnings
from typing import Any

from spacy.attrs import IS_SPACE, TAG
from spacy.tokens import Doc, Span

from .tags import BLANK_TAG, is_sejong

_SAMPLED = 40
_HANGUL = re.compile("[가-힣\u1100-\u11ff]")


def is_korean(span: Span) -> bool:
    """A stored Doc has the language of whichever vocabulary read it, so its letters count too."""
    doc = span.doc
    return doc.lang_ == "ko" or bool(_HANGUL.search(doc[span.start : span.end + 1].text))


def warn_if_foreign(doc: Doc) -> None:
    """Our tokenizer tags every token, but a few may have lost their tags to the retokenizer."""
    sample: Any = doc[:_SAMPLED]
    tags, spaces = sample.to_array([TAG, IS_SPACE]).T
    names = map(doc.vocab.strings.__getitem__, tags[spaces == 0].tolist())
    tagged = [is_sejong(tag) for tag in names if tag != BLANK_TAG]
    if 2 * sum(tagged) < len(tagged):
        warnings.warn(
            "This Doc was made by another tokenizer: it lacks the morphemes and Sejong tags that "
            "the pipeline reads, so its results will be poor. Pass its text instead.",
            stacklevel=1,  # one place, so that Python shows it once and not for each component
        )
