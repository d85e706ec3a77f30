"""A batch of Docs as the mention finder reads it. The mention tagger and the resolver share it."""

from typing import NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ..annotation import TokenIndex, get_mentions
from ..korean.reference.places import Places, Role, Survey
from ..nn.mention_finder import FORM_ROWS, MARK_ROWS, REACH, MentionFinder, Text
from ..nn.sequences import as_array, as_index, joined_inputs, offsets_of, take
from ..words import run_lengths
from . import handover

UNKNOWN = -1
# Marks the mention tagger that has a finder, and the span group that it writes.
BY_HEAD = "by_head"
_WINDOW_WORDS = 600
_WITHOUT_ANALYSIS = 0.05  # how often training hides the parse and the entities
_HASH_BITS = 2**31 - 1
_IMPOSSIBLE = -1e4


class Marked(NamedTuple):
    """What a corpus says of each place."""

    scope: int
    is_marked: np.ndarray  # 1, 0 or UNKNOWN
    start: np.ndarray  # a marked mention's first token, or UNKNOWN


def mark_mentions(places: Places, doc: Doc, gold: Doc) -> dict[tuple[int, int], tuple[int, int]]:
    """The place and the first token of each gold mention that has a place, by its characters.

    Of the mentions that fit one place, the shortest has it.
    """
    index, rows = TokenIndex(doc), np.flatnonzero(places.is_mention)
    by_end: dict[int, list[int]] = {}
    for row, end in zip(rows.tolist(), places.end[rows].tolist()):
        by_end.setdefault(end, []).append(row)
    found, taken = {}, set()
    for mention in sorted(get_mentions(gold), key=len):
        start, end = index.covering(mention.start_char, mention.end_char) or (0, 0)
        options = [row for row in by_end.get(end, ()) if row not in taken]
        if options:
            row = min(options, key=lambda r: not places.earliest[r] <= start <= places.latest[r])
            taken.add(row)
            found[mention.start_char, mention.end_char] = row, start
    return found


class Edges(NamedTuple):
    """Of the REACH tokens up to each mention's last, going backwards."""

    scores: Tensor  # as `MentionFinder.read_edges`
    is_outside: np.ndarray  # (mentions, REACH): that the mention cannot start there
    starts: np.ndarray  # (mentions, scopes): the likeliest first token

    @property
    def names(self) -> Tensor:
        return self.scores[:, :, -1]


class Reading:
    """The finder's view of a batch. Tokens and places are numbered through all its Docs.

    remember: keep what is read for the next reading of the same text with the same weights.
    """

    def __init__(
        self,
        finder: MentionFinder,
        vectors: list[Tensor],
        surveys: list[Survey],
        *,
        remember: bool = False,
    ) -> None:
        self.finder = finder
        self._lengths = np.array([len(survey.forms) for survey in surveys])
        counts = np.array([len(survey.places.end) for survey in surveys])
        self.token_offsets, self.place_offsets = offsets_of(self._lengths), offsets_of(counts)
        self.doc_of = np.arange(len(surveys)).repeat(counts)
        self.shift = self.token_offsets[self.doc_of]
        table = np.concatenate([survey.places for survey in surveys], axis=1)
        table[1:] += self.shift
        self.places = Places(*table)
        keys = [] if torch.is_grad_enabled() else handover.keys_of(finder, vectors, surveys)
        states = None if remember else handover.take(keys)
        states = states or finder.read(self._as_text(vectors, surveys))
        if remember:
            handover.leave(keys, states, surveys)
        self.tokens, self._edge_keys, self.vectors, self.scores = states

    def _as_text(self, vectors: list[Tensor], surveys: list[Survey]) -> Text:
        is_train, places = self.finder.training, self.places
        shown = [not is_train or torch.rand(()).item() >= _WITHOUT_ANALYSIS for _ in surveys]
        marks = np.concatenate(
            [np.concatenate([s.marks, s.analysis * own], 1) for s, own in zip(surveys, shown)]
        )
        forms = np.concatenate([survey.forms for survey in surveys])
        salts = 211 * np.arange(marks.shape[1])  # so that a number means one thing in each column
        word_counts = np.array([len(survey.words) for survey in surveys])
        word_offsets, opens_doc = offsets_of(word_counts), np.zeros(word_counts.sum(), dtype=bool)
        opens_doc[word_offsets] = True
        word_of = np.concatenate([s.word_of + at for s, at in zip(surveys, word_offsets)])
        last, doc_ends = places.end - 1, self.shift + self._lengths[self.doc_of]
        other = np.where(places.is_mention, np.minimum(places.end, doc_ends - 1), places.earliest)
        arrays = [
            (forms.view(np.int64) & _HASH_BITS) % FORM_ROWS,
            ((marks.view(np.int64) & _HASH_BITS) + salts) % MARK_ROWS,
            np.concatenate([s.words + at for s, at in zip(surveys, self.token_offsets)]),
            word_of,
            run_lengths(opens_doc, at_most=_WINDOW_WORDS),
            places.role,
            np.array([last, other]).T,
            word_of[last],
        ]
        return Text(joined_inputs(vectors), *(as_index(array, vectors[0]) for array in arrays))

    def index(self, array: np.ndarray) -> Tensor:
        return as_index(array, self.tokens)

    def edges(self, rows: np.ndarray) -> Edges:
        """Of the mentions at these places."""
        earliest, latest, end = (column[rows, None] for column in self.places[1:])
        windows = end - np.arange(1, REACH + 1)
        is_outside = (windows < earliest) | (windows > latest)
        places, seen = take(self.vectors, rows), self.index(np.maximum(windows, 0))
        scores = self.finder.read_edges(self._edge_keys, places, seen)
        possible = np.where(is_outside[:, :, None], _IMPOSSIBLE, as_array(scores)[:, :, :-1])
        starts = np.minimum(np.maximum(end - 1 - possible.argmax(axis=1), earliest), latest)
        return Edges(scores, is_outside, starts)

    def loss(self, golds: list[Marked], rows: np.ndarray, edges: Edges) -> Tensor:
        """`edges` are those of `rows`, which include every marked mention."""
        scopes = np.array([gold.scope for gold in golds])[self.doc_of]
        columns = np.where(self.places.is_mention, scopes, self.scores.shape[1] - 1)
        wanted = np.concatenate([gold.is_marked for gold in golds])
        loss = binary_cross_entropy_with_logits(
            self.scores.gather(1, self.index(columns[:, None]))[:, 0],
            self.index(wanted == 1).float(),
            self.index(wanted != UNKNOWN).float(),
            reduction="sum",
        )
        starts = np.concatenate([gold.start for gold in golds])[rows]
        _, earliest, latest, end = self.places.select(rows)
        first = starts + self.shift[rows]
        fits = (
            (starts != UNKNOWN) & (earliest <= first) & (first <= latest) & (end - first <= REACH)
        )
        own = edges.scores[self.index(np.arange(len(rows))), :, self.index(scopes[rows])]
        own = own.masked_fill(self.index(edges.is_outside), _IMPOSSIBLE)
        distances = self.index(np.where(fits, end - 1 - first, UNKNOWN))
        return loss + cross_entropy(own, distances, ignore_index=UNKNOWN, reduction="sum") / 2


def exact_places(extents: list[tuple[int, int]]) -> Places:
    """Places for mentions whose edges are given."""
    starts, ends = np.array(extents, dtype=np.int64).reshape(-1, 2).T
    return Places.of(Role.MENTION, starts, starts, ends)
