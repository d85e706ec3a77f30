"""Where AMR graphs live on a Doc.

A graph is stored as a JSON string under its span's offsets, so it survives DocBin, `n_process` and
`Doc.from_docs`. The getters build their objects anew on each call.
"""

import json
from bisect import bisect_left, bisect_right
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from spacy.tokens import Doc, Span, Token

from ..extensions import AMR_RECORD
from . import TokenIndex
from .needs import check_ran

if TYPE_CHECKING:
    import penman

Status = Literal["gold", "parsed", "windowed", "fallback"]


class Record(NamedTuple):
    """`alignments` maps variables to (start, end) characters, counted from the span's start."""

    penman: str
    status: Status = "gold"
    alignments: dict[str, tuple[int, int]] | None = None


def set_record(span: Span, record: Record) -> None:
    span.doc.user_data[_key(span)] = json.dumps(record, ensure_ascii=False)


def get_record(span: Span) -> Record | None:
    stored = span.doc.user_data.get(_key(span))
    if stored is None:
        check_ran(span.doc, "amr")
    return None if stored is None else Record(*json.loads(stored))


def get_records(doc: Doc) -> list[tuple[Span, Record]]:
    """Every span that has a graph, in order."""
    check_ran(doc, "amr")
    index = TokenIndex(doc)
    return [
        (doc[extent[0] : extent[1]], Record(*json.loads(doc.user_data[key])))
        for key in sorted(_keys(doc))
        if doc.user_data[key] is not None and (extent := index.exact(*key[2:]))
    ]


def clear_records(doc: Doc) -> None:
    for key in _keys(doc):
        del doc.user_data[key]


def _key(span: Span) -> Any:
    """spaCy's own key for an extension's value, whose offsets it knows to shift."""
    return "._.", AMR_RECORD, span.start_char, span.end_char


def _keys(doc: Doc) -> list[Any]:
    keys = [key for key in doc.user_data if isinstance(key, tuple)]
    return [key for key in keys if key[:2] == ("._.", AMR_RECORD)]


def get_penman(span: Span) -> "penman.Graph | None":
    """`span._.amr`: None unless the span is a sentence that was parsed."""
    if (record := get_record(span)) is None:
        return None
    import penman
    from penman.models.amr import model

    graph = penman.decode(record.penman, model=model)
    graph.metadata = {"snt": " ".join(span.text.split())}
    if record.status in ("windowed", "fallback"):
        graph.metadata["status"] = record.status
    return graph


def get_status(span: Span) -> Status | None:
    record = get_record(span)
    return record and record.status


def get_alignments(span: Span) -> dict[str, list[Token]] | None:
    """`span._.amr_alignments`: each variable's tokens."""
    if (record := get_record(span)) is None:
        return None
    tokens = list(span)
    starts = [token.idx - span.start_char for token in tokens]
    return {
        variable: tokens[bisect_right(starts, start) - 1 : bisect_left(starts, end)]
        for variable, (start, end) in (record.alignments or {}).items()
    }
