"""Noticing a Doc of another tokenizer or another language."""

import re
import warnings
from typing import Any

from spacy.tokens import Doc, Span

from .tags import BLANK_TAG, is_sejong

_SAMPLED = 40
_sejong_ids: set[int] = set()  # of the tags that have been seen
_HANGUL = re.compile("[가-힣\u1100-\u11ff]")


def is_korean(span: Span) -> bool:
    """A stored Doc has the language of whichever vocabulary read it, so its letters count too."""
    doc = span.doc
    return doc.lang_ == "ko" or bool(_HANGUL.search(doc[span.start : span.end + 1].text))


def warn_if_foreign(doc: Doc) -> None:
    """Our tokenizer tags every token, but a few may have lost their tags to the retokenizer."""
    sample: Any = doc.to_array("TAG")[:_SAMPLED]
    if _sejong_ids.issuperset(tags := sample.tolist()):
        return
    strings = doc.vocab.strings
    _sejong_ids.update(tag for tag in tags if is_sejong(strings[tag]))
    words = (token for token in doc[:_SAMPLED] if not token.is_space and token.tag_ != BLANK_TAG)
    tagged = [token.tag in _sejong_ids for token in words]
    if 2 * sum(tagged) < len(tagged):
        warnings.warn(
            "This Doc was made by another tokenizer: it lacks the morphemes and Sejong tags that "
            "the pipeline reads, so its results will be poor. Pass its text instead.",
            stacklevel=1,  # one place, so that Python shows it once and not for each component
        )
