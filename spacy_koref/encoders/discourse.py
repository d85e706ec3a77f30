"""A batch of Docs as the mention finder reads it. The mention tagger and the resolver share it."""

from collections import OrderedDict
from contextlib import suppress
from typing import NamedTuple
from zlib import crc32

import numpy as np
import torch
from spacy.tokens import Doc
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ..annotation import TokenIndex, get_mentions
from ..korean.reference.places import Places, Role, Survey
from ..nn.mention_finder import REACH, Edges, MentionFinder, States, Text
from ..nn.sequences import as_index, joined, joined_inputs, offsets_of, take
from ..words import run_lengths

UNKNOWN = -1
# Marks the mention tagger that has a finder, and the span group that it writes.
BY_HEAD = "by_head"
_WINDOW_WORDS = 600
_WITHOUT_ANALYSIS = 0.05  # how often training hides the parse and the entities
_REMEMBERED_TOKENS = 100_000
_Key = tuple[torch.device, float, float, int]
# What the tagger has read, until the resolver, whose finder has the same weights, takes it.
_remembered: OrderedDict[_Key, States] = OrderedDict()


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


class Reading:
    """The finder's view of a batch. Tokens and places are numbered through all its Docs.

    remember: keep the states for the next reading of the same text with the same weights.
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
        self.token_offsets = offsets_of(np.array([len(each) for each in vectors]))
        counts = np.array([len(survey.places.end) for survey in surveys])
        self.place_offsets = offsets_of(counts)
        self.doc_of = np.repeat(np.arange(len(surveys)), counts)
        role, *extents = (np.concatenate(each) for each in zip(*(s.places for s in surveys)))
        self.shift = self.token_offsets[self.doc_of]
        self.places = Places(role, *(column + self.shift for column in extents))
        self.states = _read(finder, vectors, surveys, remember)
        doc_ends = np.cumsum([len(each) for each in vectors])[self.doc_of]
        following = np.minimum(self.places.end, doc_ends - 1)
        other = np.where(self.places.is_mention, following, self.places.earliest)
        columns = map(self.index, (role, self.places.end - 1, other))
        self.vectors, self.scores = finder.read_places(self.states, *columns)

    def index(self, array: np.ndarray) -> Tensor:
        return as_index(array, self.states.tokens)

    def edges(self, rows: np.ndarray) -> Edges:
        """Of the mentions at these places."""
        _, earliest, latest, end = map(self.index, self.places.select(rows))
        return self.finder.read_edges(
            self.states, take(self.vectors, rows), end - 1, earliest, latest
        )

    def starts(self, rows: np.ndarray, scores: Tensor) -> np.ndarray:
        """The likeliest first tokens, from one scope's `Edges.starts`."""
        _, earliest, latest, end = self.places.select(rows)
        return (end - 1 - scores.argmax(dim=1).cpu().numpy()).clip(earliest, latest)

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
        own = edges.starts[self.index(np.arange(len(rows))), :, self.index(scopes[rows])]
        distances = self.index(np.where(fits, end - 1 - first, UNKNOWN))
        return loss + cross_entropy(own, distances, ignore_index=UNKNOWN, reduction="sum") / 2


def exact_places(extents: list[tuple[int, int]]) -> Places:
    """Places for mentions whose edges are given."""
    starts, ends = np.array(extents, dtype=np.int64).reshape(-1, 2).T
    return Places.of(Role.MENTION, starts, starts, ends)


def _read(
    finder: MentionFinder, vectors: list[Tensor], surveys: list[Survey], remember: bool
) -> States:
    if torch.is_grad_enabled():
        return finder(_as_text(vectors, surveys, is_train=finder.training))
    # Any update moves these weights, so their sum tells one finder from another.
    which = vectors[0].device, finder.to_word.bias.sum().item()
    keys = [
        (*which, each[:, 0].sum().item(), crc32(s.forms + s.marks.sum(1) + s.analysis.sum(1)))
        for each, s in zip(vectors, surveys)
    ]
    found = [None if remember else _remembered.pop(key, None) for key in keys]
    parts = [part for part in found if part is not None]
    if len(parts) == len(keys):
        offsets = offsets_of(np.array([len(part.words) for part in parts])).tolist()
        moved = [p._replace(word_of=p.word_of + offset) for p, offset in zip(parts, offsets)]
        return States(*(joined([*column]) for column in zip(*moved)))
    states = finder(_as_text(vectors, surveys, is_train=False))
    if remember:
        _remember(keys, states, surveys)
    return states


def _remember(keys: list[_Key], states: States, surveys: list[Survey]) -> None:
    tokens = states.tokens.split([len(survey.forms) for survey in surveys])
    words = states.words.split([len(survey.words) for survey in surveys])
    for key, survey, *own in zip(keys, surveys, tokens, words):
        _remembered[key] = States(own[0], own[1], as_index(survey.word_of, own[0]))
    size = sum(len(each.tokens) for each in list(_remembered.values()))
    with suppress(KeyError):  # another thread took the rest
        while size > _REMEMBERED_TOKENS:
            size -= len(_remembered.popitem(last=False)[1].tokens)


def _as_text(vectors: list[Tensor], surveys: list[Survey], *, is_train: bool) -> Text:
    token_offsets = offsets_of(np.array([len(each) for each in vectors]))
    word_offsets = offsets_of(np.array([len(survey.words) for survey in surveys]))
    is_shown = [not is_train or torch.rand(()).item() >= _WITHOUT_ANALYSIS for _ in surveys]
    marks = np.concatenate(
        [np.hstack([s.marks, s.analysis * shown]) for s, shown in zip(surveys, is_shown)]
    )
    salts = 211 * np.arange(marks.shape[1])  # so that a small number means one thing in each column
    arrays = [
        (np.concatenate([survey.forms for survey in surveys]) % 2**31).astype(np.int64),
        (marks % 2**31).astype(np.int64) + salts,
        np.concatenate([s.words + offset for s, offset in zip(surveys, token_offsets)]),
        np.concatenate([s.word_of + offset for s, offset in zip(surveys, word_offsets)]),
    ]
    windows = [run_lengths(np.arange(len(s.words)) == 0, at_most=_WINDOW_WORDS) for s in surveys]
    forms, hashes, words, word_of = (as_index(array, vectors[0]) for array in arrays)
    return Text(joined_inputs(vectors), forms, hashes, words, word_of, np.concatenate(windows))
