"""Where annotation lives on a Doc, and how character offsets map to its tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from spacy.tokens import Doc, Span

from .. import extensions  # noqa: F401 (adds the Doc and Span attributes)
from .chains import CLUSTER_PREFIX as CLUSTER_PREFIX
from .chains import cluster_keys, get_clusters
from .chains import set_clusters as set_clusters
from .groups import MENTIONS_KEY, get_spans
from .msgpack_hooks import cache_msgpack_hooks

SPEAKERS_KEY = "speakers"
DOC_ID = "id"
GENRE = "genre"
FULL_SCOPE = "all"
# A gold Doc of this scope says which of its mentions corefer, but not what is a mention.
LINKS_ONLY = "links"

cache_msgpack_hooks()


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
        starts = doc.to_array("IDX")
        self.starts: list[int] = starts.tolist()
        self.ends: list[int] = (starts + doc.to_array("LENGTH")).tolist()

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
