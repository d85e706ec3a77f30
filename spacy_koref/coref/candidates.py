"""The sources of candidate mentions: the bracket tagger, the entities and the parse."""

from collections.abc import Collection
from typing import Literal

from spacy.tokens import Doc

from ..annotation import get_spans
from ..annotation.needs import Task, UnmetNeedError, check_ran

Source = Literal["mentions", "entities", "phrases"]
Listed = dict[tuple[int, int], str]  # the label of each extent

_REQUIREMENTS: list[tuple[Source, str, Task]] = [
    ("entities", "ENT_IOB", "ner"),
    ("phrases", "DEP", "parser"),
]


def listed_mentions(doc: Doc, key: str) -> Listed:
    if key not in doc.spans:
        check_ran(doc, "mentions")
        raise UnmetNeedError(
            f"Coreference needs mentions in doc.spans['{key}']. Run the 'mentions' component "
            'before it, set them yourself, or take "mentions" out of its `candidates` setting.'
        )
    return {(span.start, span.end): span.label_ for span in get_spans(doc, key) if len(span)}


def check_requirements(doc: Doc, sources: Collection[Source]) -> None:
    for source, attribute, component in _REQUIREMENTS:
        if source in sources and not doc.has_annotation(attribute):
            check_ran(doc, component)
            raise UnmetNeedError(
                f"Coreference needs the '{component}' component to run before it. Enable that, "
                f"disable 'coref' too, or take \"{source}\" out of its `candidates` setting."
            )
