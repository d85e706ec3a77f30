"""Where chains live on a Doc, and how they come through `Doc.from_docs`.

That function merges the groups of one name, so that two texts' first chains become one, and it
drops their attrs. It does keep spans, and user data under a character offset. So a Doc marks where
its chains start, and backs up its scores. A joined Doc is mended from these when it is first read.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from .groups import get_spans
from .needs import check_ran, clear_stood_aside

CLUSTER_PREFIX = "coref_clusters_"
STARTS_KEY = "chain_starts"  # the first chained mention of each text that the Doc was joined from
SCORES = "scores"
# An attr of the starts, which a Doc that spaCy has joined no longer has.
_IS_MENDED = "is_mended"
_BACKUP = ("._.", "koref_scores")

Attrs = dict[str, Any]


class Group(NamedTuple):
    spans: list[Span]
    attrs: Attrs


def cluster_keys(doc: Doc) -> list[str]:
    """The names of the span groups that hold chains, in their numbers' order."""
    check_ran(doc, "coref")
    mend_joined(doc)
    return _keys(doc)


def get_clusters(doc: Doc) -> list[list[Span]]:
    return [get_spans(doc, key) for key in cluster_keys(doc)]


def set_clusters(doc: Doc, clusters: Iterable[Iterable[Span]]) -> None:
    """Replace the Doc's chains, numbered in order of first mention."""
    chains = [Group(sorted(cluster, key=_position), {}) for cluster in clusters]
    clear_stood_aside(doc, "coref")
    mend_joined(doc)
    set_chains(doc, chains)


def set_chains(doc: Doc, chains: Iterable[Group]) -> None:
    """Like `set_clusters`, for chains that have attrs, and whose mentions keep their order."""
    for key in (*_keys(doc), STARTS_KEY):
        doc.spans.pop(key, None)
    _pop_backups(doc)
    ordered = sorted((c for c in chains if c.spans), key=lambda c: min(map(_position, c.spans)))
    for number, (mentions, attrs) in enumerate(ordered, 1):
        doc.spans[f"{CLUSTER_PREFIX}{number}"] = mentions
        doc.spans[f"{CLUSTER_PREFIX}{number}"].attrs.update(attrs)
    if ordered:
        _set_starts(doc, [min(ordered[0].spans, key=_position)])


def back_up_scores(doc: Doc) -> None:
    """Copy the attrs of every group that has scores to where `Doc.from_docs` keeps them."""
    mend_joined(doc)
    backup = {
        key: dict(group.attrs)
        for key, group in doc.spans.items()
        if len(group) and isinstance(group.attrs.get(SCORES), list | tuple)  # not spancat's array
    }
    if backup:
        doc.user_data[(*_BACKUP, 0, None)] = backup  # type: ignore[index]
        if STARTS_KEY not in doc.spans:
            _set_starts(doc, [])


def mend_joined(doc: Doc) -> None:
    """Part the chains that `Doc.from_docs` merged, and give back the scores that it dropped."""
    if STARTS_KEY not in doc.spans or doc.spans[STARTS_KEY].attrs.get(_IS_MENDED):
        return
    starts = [span.start_char for span in get_spans(doc, STARTS_KEY)]
    backups = _pop_backups(doc)
    # A text's backup is at its first character, so it is the last one up to its first mention.
    backup_of = {
        bisect_right(starts, offset - 1) + 1: attrs for offset, attrs in sorted(backups.items())
    }
    parted = defaultdict(list)
    for key in _keys(doc):
        for mention in get_spans(doc, key):
            parted[bisect_right(starts, mention.start_char), key].append(mention)
    chains = [
        Group(mentions, backup_of.get(text, {}).get(key, {}))
        for (text, key), mentions in parted.items()
    ]
    for _, backup in sorted(backups.items()):
        for key in backup.keys() & doc.spans.keys():
            doc.spans[key].attrs.setdefault(SCORES, []).extend(backup[key][SCORES])
    set_chains(doc, chains)
    back_up_scores(doc)


def _keys(doc: Doc) -> list[str]:
    keys = [key for key in doc.spans if key.startswith(CLUSTER_PREFIX)]
    return sorted(keys, key=lambda key: (len(key), key))


def _position(span: Span) -> tuple[int, int]:
    return span.start, -span.end


def _set_starts(doc: Doc, starts: list[Span]) -> None:
    doc.spans[STARTS_KEY] = starts
    doc.spans[STARTS_KEY].attrs[_IS_MENDED] = True


def _pop_backups(doc: Doc) -> dict[int, dict[str, Attrs]]:
    """Each backup, by the character at which its text starts."""
    keys: list[Any] = [key for key in doc.user_data if isinstance(key, tuple)]
    return {key[2]: doc.user_data.pop(key) for key in keys if key[:2] == _BACKUP}
