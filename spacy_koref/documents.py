"""Join, slice and export Docs, keeping the chains, scores and graphs that spaCy's own ways lose."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from copy import deepcopy
from typing import Any

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from .annotation import DOC_ID, SPEAKERS_KEY, get_spans
from .annotation.chains import (
    CLUSTER_PREFIX,
    SCORES,
    STARTS_KEY,
    Attrs,
    Group,
    back_up_scores,
    mend_joined,
    set_chains,
)
from .annotation.needs import STOOD_ASIDE_KEY
from .annotation.references import CONFIDENCES, DROPPED_KEY, MENTIONS_SUFFIX, NAMES_KEY, QUOTES_KEY
from .extensions import AMR_RECORD

__all__ = ["from_json", "join_docs", "slice_doc", "to_json"]

_JSON_FORMAT = 1
_PER_SPAN = (SCORES, CONFIDENCES)


def join_docs(docs: Iterable[Doc]) -> Doc:
    """One Doc, as from `Doc.from_docs`. No chain runs from one text into another."""
    if not (docs := list(docs)):
        raise ValueError("There is no Doc to join.")
    groups = [_groups(doc) for doc in docs]
    joined = Doc.from_docs(docs, exclude=["spans"])  # type: ignore[call-arg]
    chains: list[Group] = []
    others: dict[str, list[Group]] = defaultdict(list)
    shift = 0
    for doc, own in zip(docs, groups):
        for key, (spans, attrs) in own.items():
            moved = Group([_moved(span, joined, shift) for span in spans], attrs)
            (chains if key.startswith(CLUSTER_PREFIX) else others[key]).append(moved)
        shift += len(doc)
    return _with_groups(joined, chains, {key: _merged(parts) for key, parts in others.items()})


def slice_doc(span: Span) -> Doc:
    """A Doc of the span, as from `Span.as_doc`, with all that lies wholly inside it.

    A dropped subject or a quotation whose mention is outside gets one of its chain that is inside.
    """
    groups = _groups(span.doc)
    doc = span.as_doc(copy_user_data=True)
    length = len(doc.text)
    doc.user_data = {key: value for key, value in doc.user_data.items() if _fits(key, length)}

    def cut(group: Group, by: Group) -> Group:
        kept = [number for number, each in enumerate(by.spans) if _holds(span, each)]
        spans = [_moved(group.spans[number], doc, -span.start) for number in kept]
        per_span = {n: [v[i] for i in kept] for n in _PER_SPAN if (v := _per_span(group, n))}
        return Group(spans, _shared(group.attrs) | per_span)

    _bring_inside(groups, span)
    places = {key + MENTIONS_SUFFIX: key for key in (DROPPED_KEY, QUOTES_KEY) if key in groups}
    places[NAMES_KEY] = NAMES_KEY + MENTIONS_SUFFIX
    kept = {key: cut(group, groups[places.get(key, key)]) for key, group in groups.items()}
    chains = [kept.pop(key) for key in groups if key.startswith(CLUSTER_PREFIX)]
    return _with_groups(doc, chains, kept)


def to_json(doc: Doc) -> dict[str, Any]:
    """What `Doc.to_json` gives, with the graphs, and under "koref" all else that it leaves out."""
    groups = _groups(doc)
    has_graphs = any(key[:2] == ("._.", AMR_RECORD) for key in doc.user_data if type(key) is tuple)
    data = doc.to_json(underscore=[AMR_RECORD] if has_graphs else None)
    data.get("spans", {}).pop(STARTS_KEY, None)
    data["koref"] = {
        "format": _JSON_FORMAT,
        "id": doc.user_data.get(DOC_ID),
        "attrs": {key: group.attrs for key, group in groups.items() if group.attrs},
        "norms": {str(token.i): token.norm_ for token in doc if token.norm_ != token.lower_},
    }
    return data


def from_json(vocab: Vocab, data: dict[str, Any]) -> Doc:
    """The Doc that `to_json` was given."""
    if "koref" not in data:
        raise ValueError("This is not from spacy_koref.documents.to_json. Try Doc.from_json.")
    ours = data["koref"]
    if ours["format"] > _JSON_FORMAT:
        raise ValueError("This JSON was written by a newer spacy_koref: please upgrade.")
    doc = Doc(vocab).from_json(data)
    if ours["id"] is not None:
        doc.user_data[DOC_ID] = ours["id"]
    for index, norm in ours["norms"].items():
        doc[int(index)].norm_ = norm
    for key, attrs in ours["attrs"].items():
        doc.spans[key].attrs.update(attrs)
    groups = _groups(doc)
    chains = [groups.pop(key) for key in list(groups) if key.startswith(CLUSTER_PREFIX)]
    return _with_groups(doc, chains, groups)


def _groups(doc: Doc) -> dict[str, Group]:
    mend_joined(doc)
    groups = {key: Group(get_spans(doc, key), _plain(doc.spans[key].attrs)) for key in doc.spans}
    groups.pop(STARTS_KEY, None)
    return groups


def _plain(attrs: Attrs) -> Attrs:
    """A copy, in which an array, as spancat's scores are, is a list."""
    return {n: v.tolist() if hasattr(v, "tolist") else deepcopy(v) for n, v in attrs.items()}


def _with_groups(doc: Doc, chains: list[Group], others: dict[str, Group]) -> Doc:
    for key, (spans, attrs) in others.items():
        doc.spans[key] = spans
        doc.spans[key].attrs.update(attrs)
    set_chains(doc, chains)
    back_up_scores(doc)
    return doc


def _bring_inside(groups: dict[str, Group], part: Span) -> None:
    """Move into the part the spans that say something of it, though they reach outside."""
    doc = part.doc
    for key, (spans, _) in groups.items():
        for number, span in enumerate(spans):
            if key == STOOD_ASIDE_KEY:
                spans[number] = _at(span, doc, part.start, min(part.start + 1, part.end))
            elif key == SPEAKERS_KEY and span.start < part.end and part.start < span.end:
                spans[number] = _at(span, doc, max(span.start, part.start), min(span.end, part.end))
    mates: dict[tuple[int, int], list[Span]] = {}
    for key, (spans, _) in groups.items():
        if key.startswith(CLUSTER_PREFIX):
            inside = [mention for mention in spans if _holds(part, mention)]
            mates |= {(mention.start, mention.end): inside for mention in spans}
    for key in groups.keys() & {DROPPED_KEY, QUOTES_KEY}:
        mentions = groups[key + MENTIONS_SUFFIX].spans
        for number, (place, mention) in enumerate(zip(groups[key].spans, mentions)):
            if not _holds(part, mention):
                inside = mates.get((mention.start, mention.end), [])
                before = bisect_left(inside, place.start, key=lambda each: each.start)
                mentions[number] = inside[max(before - 1, 0)] if inside else place


def _merged(parts: list[Group]) -> Group:
    """An attr of the whole group is kept if every part has it alike."""
    first = _shared(parts[0].attrs)
    attrs = {n: value for n, value in first.items() if all(p.attrs.get(n) == value for p in parts)}
    for name in _PER_SPAN:
        if any(name in part.attrs for part in parts):
            attrs[name] = [v for p in parts for v in _per_span(p, name) or [None] * len(p.spans)]
    return Group([span for part in parts for span in part.spans], attrs)


def _shared(attrs: Attrs) -> Attrs:
    return {name: value for name, value in attrs.items() if name not in _PER_SPAN}


def _per_span(group: Group, name: str) -> list[Any]:
    values = list(group.attrs.get(name, ()))
    return values if len(values) == len(group.spans) else []


def _fits(key: Any, length: int) -> bool:
    """Whether a key of the user data names no place, or one inside the text."""
    if not (isinstance(key, tuple) and len(key) == 4 and key[0] == "._."):
        return True
    return 0 <= key[2] < length and (key[3] or 0) <= length


def _holds(outer: Span, inner: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def _moved(span: Span, doc: Doc, shift: int) -> Span:
    return _at(span, doc, span.start + shift, span.end + shift)


def _at(span: Span, doc: Doc, start: int, end: int) -> Span:
    return Span(doc, start, end, span.label, kb_id=span.kb_id, span_id=span.id)  # type: ignore[attr-defined]
