"""Where annotation lives on a Doc, and how character offsets map to its tokens."""

import struct
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from contextlib import suppress

import srsly
from spacy.tokens import Doc, Span

from .. import extensions  # noqa: F401 (adds the Doc and Span attributes)
from .msgpack_hooks import cache_msgpack_hooks
from .needs import check_ran, clear_stood_aside

MENTIONS_KEY = "mentions"
SPEAKERS_KEY = "speakers"
CLUSTER_PREFIX = "coref_clusters_"
DOC_ID = "id"
GENRE = "genre"
FULL_SCOPE = "all"
# A gold Doc of this scope says which of its mentions corefer, but not what is a mention.
LINKS_ONLY = "links"
# A span as spaCy saves it: id, knowledge-base id, label, two token and two character positions.
_SAVED_SPAN = struct.Struct(">QQQllll")

cache_msgpack_hooks()


def get_spans(doc: Doc, key: str) -> list[Span]:
    """The spans of a group, or none. The group is mended first if the Doc was retokenized.

    spaCy leaves a group's token positions as they were, but its saved form has the characters too.
    """
    if key not in doc.spans:
        if key == MENTIONS_KEY:
            check_ran(doc, "mentions")
        return []
    group = doc.spans[key]
    with suppress(IndexError):  # a span past the Doc's new end
        spans = list(group)
        if all(_offsets(doc[span.start : span.end]) == _offsets(span) for span in spans):
            return spans
    for number, saved in enumerate(srsly.msgpack_loads(group.to_bytes())["spans"]):
        span_id, kb_id, label, start, end, start_char, end_char = _SAVED_SPAN.unpack(saved)
        if start == end or (end <= len(doc) and _offsets(doc[start:end]) == (start_char, end_char)):
            continue
        if moved := doc.char_span(start_char, end_char, alignment_mode="expand"):
            group[number] = Span(doc, moved.start, moved.end, label, kb_id=kb_id, span_id=span_id)
    return list(group)


def _offsets(span: Span) -> tuple[int, int]:
    return span.start_char, span.end_char


def cluster_keys(doc: Doc) -> list[str]:
    """The names of the span groups that hold chains, in their numbers' order."""
    check_ran(doc, "coref")
    keys = [key for key in doc.spans if key.startswith(CLUSTER_PREFIX)]
    return sorted(keys, key=lambda key: (len(key), key))


def get_clusters(doc: Doc) -> list[list[Span]]:
    return [get_spans(doc, key) for key in cluster_keys(doc)]


def set_clusters(doc: Doc, clusters: Iterable[Iterable[Span]]) -> None:
    """Replace the Doc's chains, numbered in order of first mention."""

    def position(span: Span) -> tuple[int, int]:
        return span.start, -span.end

    ordered = [chain for cluster in clusters if (chain := sorted(cluster, key=position))]
    clear_stood_aside(doc, "coref")
    for key in cluster_keys(doc):
        del doc.spans[key]
    for number, chain in enumerate(sorted(ordered, key=lambda chain: position(chain[0])), 1):
        doc.spans[f"{CLUSTER_PREFIX}{number}"] = chain


def has_coreference(doc: Doc) -> bool:
    """Whether a gold Doc was annotated for mentions and chains, even if it has none."""
    return MENTIONS_KEY in doc.spans or bool(cluster_keys(doc))


def get_mentions(doc: Doc) -> list[Span]:
    """A gold Doc's mentions: those listed, and those in its chains."""
    spans = [*get_spans(doc, MENTIONS_KEY), *(m for chain in get_clusters(doc) for m in chain)]
    return list({(span.start, span.end): span for span in spans}.values())


def get_scope(doc: Doc) -> str:
    """The kind of mention that a gold Doc's corpus marks. Other kinds are unknown, not absent."""
    if MENTIONS_KEY not in doc.spans:
        return FULL_SCOPE
    return doc.spans[MENTIONS_KEY].attrs.get("scope", FULL_SCOPE)


def set_scope(doc: Doc, scope: str) -> None:
    if MENTIONS_KEY not in doc.spans:
        doc.spans[MENTIONS_KEY] = get_mentions(doc)
    doc.spans[MENTIONS_KEY].attrs["scope"] = scope


def get_speakers(doc: Doc) -> list[str | None]:
    """Each token's speaker."""
    speakers: list[str | None] = [None] * len(doc)
    for turn in get_spans(doc, SPEAKERS_KEY):
        speakers[turn.start : turn.end] = [turn.label_] * len(turn)
    return speakers


def set_speakers(doc: Doc, turns: Iterable[tuple[int, int, str]]) -> None:
    """Record (start character, end character, speaker) turns."""
    index = TokenIndex(doc)
    doc.spans[SPEAKERS_KEY] = [
        Span(doc, *extent, label=name)
        for start, end, name in turns
        if (extent := index.covering(start, end))
    ]


class TokenIndex:
    """Finds a Doc's tokens by character offset. Token ranges are (start, end), end excluded."""

    def __init__(self, doc: Doc) -> None:
        offsets = doc.to_array(["IDX", "LENGTH"]).reshape(-1, 2)
        self.starts: list[int] = offsets[:, 0].tolist()
        self.ends: list[int] = offsets.sum(axis=1).tolist()

    def covering(self, start_char: int, end_char: int) -> tuple[int, int] | None:
        """The tokens that the characters touch, if any."""
        start, end = bisect_right(self.ends, start_char), bisect_left(self.starts, end_char)
        return (start, end) if start < end and start_char < end_char else None

    def exact(self, start_char: int, end_char: int) -> tuple[int, int] | None:
        """The tokens that are exactly these characters, or None if an edge is inside a token."""
        extent = self.covering(start_char, end_char)
        if extent and (self.starts[extent[0]], self.ends[extent[1] - 1]) == (start_char, end_char):
            return extent
        return None
