"""The record, on a Doc, that a component stood aside because its needs were left out.

It is a span group, which every way of copying and saving a Doc keeps. Each span is the Doc's first
token, with the task as its label and the cause as its `kb_id_`.
"""

from typing import Literal

from spacy.tokens import Doc, Span

STOOD_ASIDE_KEY = "stood_aside"

Task = Literal["parser", "ner", "mentions", "coref", "amr"]


class UnmetNeedError(ValueError):
    """A Doc lacks what an earlier component should have written."""


def set_stood_aside(doc: Doc, task: Task, cause: str) -> None:
    doc.spans[STOOD_ASIDE_KEY] = [*_others(doc, task), Span(doc, 0, 1, task, kb_id=cause)]


def clear_stood_aside(doc: Doc, task: Task) -> None:
    if STOOD_ASIDE_KEY not in doc.spans:
        return
    if others := _others(doc, task):
        doc.spans[STOOD_ASIDE_KEY] = others
    else:
        del doc.spans[STOOD_ASIDE_KEY]


def check_ran(doc: Doc, task: Task) -> None:
    """Raise if the task's component stood aside, since an empty answer would pass for a result."""
    for record in doc.spans.get(STOOD_ASIDE_KEY, ()):
        if record.label_ == task:
            raise UnmetNeedError(record.kb_id_)


def _others(doc: Doc, task: Task) -> list[Span]:
    return [record for record in doc.spans.get(STOOD_ASIDE_KEY, ()) if record.label_ != task]
