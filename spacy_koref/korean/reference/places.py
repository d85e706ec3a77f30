"""The places in a Doc where someone may be referred to, and what each token shows of that."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Doc

from ...annotation import SPEAKERS_KEY, TokenIndex, get_spans
from ...words import binned, is_among, is_blank, sentence_starts, shifted, text_of, word_extents
from ..tokens.tags import NOMINAL_TAGS
from .lexicon import FIRST_PERSON, SECOND_PERSON
from .quote_marks import find_quoted

NO_QUOTATION = -1
_HEAD_TAGS = NOMINAL_TAGS | {"SSC", "SW", "XR", "MM", "UN", "ETN", "W_MENTION", "W_HASHTAG"}
_VERB_TAGS = frozenset({"VV", "VA", "VX", "VCP", "VCN", "XSV", "XSA", "EF", "EC", "EP"})
_SPEECH_TAGS = frozenset({"EF", "SF", "SE", "IC", "NP", "JKV"})
_ENGLISH = [get_string_id(word) for word in FIRST_PERSON | SECOND_PERSON if word.isascii()]
_CONJUNCTIONS = [*map(get_string_id, ("와", "과", "및", "랑", "이랑", "하고", "그리고", ",", "·"))]
_LONGEST_CONJUNCT = 9
_SURVEYED: list[int | str] = [
    *("ORTH", "NORM", "SPACY", "TAG", "POS", "SENT_START"),
    *("HEAD", "DEP", "ENT_IOB", "ENT_TYPE"),
]
_kept: "WeakKeyDictionary[Doc, tuple[int, Survey | None]]" = WeakKeyDictionary()


class Role(IntEnum):
    """Saved weights depend on these numbers."""

    SPEAKER = 0
    MENTION = 1
    GROUP = 2  # A와 B, which ends where B does
    PREDICATE = 3
    QUOTATION = 4


_IS_MENTION = np.array([role in (Role.MENTION, Role.GROUP) for role in Role])


class Places(NamedTuple):
    """An array for each attribute, in tokens. A mention is known by its last token, and starts
    between `earliest` and `latest`.
    """

    role: np.ndarray
    earliest: np.ndarray
    latest: np.ndarray
    end: np.ndarray

    @staticmethod
    def of(role: Role, earliest: np.ndarray, latest: np.ndarray, end: np.ndarray) -> "Places":
        return Places(np.full(len(end), int(role)), earliest, latest, end)

    @staticmethod
    def joined(*parts: "Places") -> "Places":
        """In the order of their ends, but a quotation comes before what is said in it."""
        places = Places(*map(np.concatenate, zip(*parts)))
        position = np.where(
            places.role == Role.QUOTATION.value, 2 * places.earliest + 1, 2 * places.end
        )
        return places.select(np.lexsort((-places.latest, places.role, position)))

    def select(self, rows: np.ndarray) -> "Places":
        return Places(*[column[rows] for column in self])

    @property
    def is_mention(self) -> np.ndarray:
        return _IS_MENTION[self.role]


_NO_PLACES = Places(*np.zeros((len(Places._fields), 0), dtype=np.int64))


@dataclass(frozen=True)
class Survey:
    """All that the mention finder reads of a Doc, beside its vectors."""

    forms: np.ndarray  # (tokens,) hashes
    marks: np.ndarray  # (tokens, kinds) hashes: tags, repetition, quotation and layout
    analysis: np.ndarray  # (tokens, kinds) hashes of the parse and the entities; 0 without them
    words: np.ndarray  # (eojeols, 2): the first token, and the last that is no punctuation
    word_of: np.ndarray  # (tokens,)
    quotation_of: np.ndarray  # (tokens,) where the innermost speech around the token opens
    places: Places
    stamp: int  # a hash of all that it was made from

    def with_places(self, places: Places) -> "Survey":
        return replace(self, places=places)


class _Tags(NamedTuple):
    """A flag for each token."""

    is_head: np.ndarray
    is_nominal: np.ndarray
    is_verb: np.ndarray
    is_speech: np.ndarray
    is_particle: np.ndarray
    is_symbol: np.ndarray


@cache
def _classify(tag: str) -> bytes:
    """A row of `_Tags`."""
    parts = tag.split("+")
    flags = {
        "is_head": parts[0] in _HEAD_TAGS or parts[-1] in _HEAD_TAGS or not tag,
        "is_nominal": parts[0] in NOMINAL_TAGS,
        "is_verb": not _VERB_TAGS.isdisjoint(parts),
        "is_speech": not _SPEECH_TAGS.isdisjoint(parts),
        "is_particle": tag.startswith("J"),
        "is_symbol": tag.startswith(("S", "W", "_")) and tag not in ("SL", "SH", "SN"),
    }
    return bytes(flags[name] for name in _Tags._fields)


def survey(doc: Doc, *, keep: bool = False) -> Survey | None:
    """None if the Doc has no words. With `keep`, the next call on the unchanged Doc reuses it."""
    turns = [(turn.start, turn.end, turn.label) for turn in get_spans(doc, SPEAKERS_KEY)]
    stamp = hash((doc.to_array(_SURVEYED).tobytes(), *turns))
    kept_stamp, found = _kept.pop(doc, (None, None))
    if kept_stamp != stamp:
        found = _survey(doc, stamp)
    if keep:
        _kept[doc] = stamp, found
    return found


def _survey(doc: Doc, stamp: int) -> Survey | None:
    opens_sentence, blank = sentence_starts(doc), is_blank(doc)
    extents = word_extents(doc, starts=opens_sentence)
    if not len(extents):
        return None
    strings, positions = doc.vocab.strings, np.arange(len(doc))
    forms, tag_ids = doc.to_array(["NORM", "TAG"]).T
    flags = {tag: _classify(strings[tag]) for tag in set(tag_ids.tolist())}
    table = np.frombuffer(b"".join(map(flags.__getitem__, tag_ids.tolist())), dtype=bool)
    tags = _Tags(*table.reshape(len(doc), -1).T)
    word_of = np.maximum(extents[:, 0].searchsorted(positions, side="right") - 1, 0)
    sentence_start = np.maximum.accumulate(positions * opens_sentence)
    last_letter = np.maximum.accumulate(positions * ~tags.is_symbol)
    word_last = np.maximum(last_letter[extents[:, 1] - 1], extents[:, 0])
    words = np.array([extents[:, 0], word_last]).T

    quotations, quote_kinds, quotation_of = _quotations(doc, tags.is_speech)
    totals = forms.cumsum()
    before = (totals - forms)[extents[:, 0]]
    # The word up to this token, and the same with the word before it.
    stems, phrases = totals - before[word_of], totals - before[np.maximum(word_of - 1, 0)]
    marks = [
        tag_ids,
        *map(_repetition, (forms, stems, phrases)),
        quote_kinds,
        np.minimum(opens_sentence.cumsum(), 4),
        _layout(doc, opens_sentence, blank),
    ]
    analysis, ends_entity = _analysis(doc)
    is_last = shifted(opens_sentence[extents[:, 0]], -1, True)
    places = Places.joined(
        *_mentions(doc, forms, tags, ends_entity, blank, sentence_start),
        _predicates(tags, words, word_of, is_last, quotation_of),
        quotations,
    )
    return Survey(
        forms,
        np.array(marks, dtype=np.uint64).T,
        analysis,
        words,
        word_of,
        quotation_of,
        places,
        stamp,
    )


def _repetition(keys: np.ndarray) -> np.ndarray:
    """How often each key occurs before and after its place, up to three times."""
    order = keys.argsort(kind="stable")
    ordered, ranks = keys[order], np.arange(len(keys))
    before = np.minimum(ranks - ordered.searchsorted(ordered), 3)
    after = np.minimum(ordered.searchsorted(ordered, side="right") - ranks - 1, 3)
    counts = np.empty_like(ranks)
    counts[order] = 4 * before + after
    return counts


def _layout(doc: Doc, opens_sentence: np.ndarray, blank: np.ndarray) -> np.ndarray:
    """Whether a token opens a sentence, a line or a new speaker's turn, and is in a turn at all."""
    opens_line = np.zeros(len(doc) + 1, dtype=bool)
    opens_line[[i + 1 for i in blank.nonzero()[0].tolist() if "\n" in doc[i].text]] = True
    turn, speaker = np.zeros(len(doc), dtype=np.int64), None
    for span in get_spans(doc, SPEAKERS_KEY):
        turn[span.start : span.end] = 1 + (span.label != speaker)
        speaker = span.label
    return 4 * turn + 2 * opens_line[:-1] + opens_sentence


def _analysis(doc: Doc) -> tuple[np.ndarray, np.ndarray]:
    """Arcs and entities as hashes, and which tokens end an entity."""
    arcs, labels, iob, offsets = doc.to_array(["DEP", "ENT_TYPE", "ENT_IOB", "HEAD"]).T
    offsets = offsets.view(np.int64)
    is_inside = shifted(iob == 1, -1, False)
    subjects = [arc for arc in set(arcs.tolist()) if doc.vocab.strings[arc].endswith("SBJ")]
    has_subject = np.zeros(len(doc), dtype=np.int64)
    has_subject[(np.arange(len(doc)) + offsets)[is_among(arcs, subjects)]] = 1
    reach = binned(offsets, [0, 1, 3, 6, 12, 24])
    shape = (1 + has_subject + 2 * reach) * (arcs > 0)
    columns = [arcs, shape, (labels + iob).view(np.int64) + 4 * is_inside]
    return np.array(columns, dtype=np.uint64).T, (labels > 0) & ~is_inside


def _quotations(doc: Doc, is_speech: np.ndarray) -> tuple[Places, np.ndarray, np.ndarray]:
    """Their places, the kind of quotation that each token is in, and `Survey.quotation_of`."""
    kinds, quotation_of = np.zeros(len(doc), dtype=np.int64), np.full(len(doc), NO_QUOTATION)
    extents: dict[int, int] = {}
    if not (found := find_quoted(text_of(doc))):
        return _NO_PLACES, kinds, quotation_of
    index = TokenIndex(doc)
    for quoted in found:
        if (extent := index.covering(quoted.start, quoted.end)) and extent[0] not in extents:
            inside, extents[extent[0]] = slice(*extent), extent[1]
            kinds[inside] = 1 + quoted.is_double + 2 * (kinds[inside] > 0)
            if is_speech[inside].any() or (quoted.is_double and extent[1] - extent[0] > 7):
                quotation_of[inside] = extent[0]
    starts, ends = np.array([list(extents), list(extents.values())], dtype=np.int64)
    return Places.of(Role.QUOTATION, starts, starts, ends), kinds, quotation_of


def _mentions(
    doc: Doc,
    forms: np.ndarray,
    tags: _Tags,
    ends_entity: np.ndarray,
    blank: np.ndarray,
    sentence_start: np.ndarray,
) -> tuple[Places, Places]:
    """A mention for each possible head, and a group too where a conjunction comes just before."""
    strings, positions = doc.vocab.strings, np.arange(len(doc))
    ends_noun = tags.is_head | ends_entity
    follows_noun = shifted(ends_noun, 1, False)
    # The 이 of 예린이가 is often tagged as a particle.
    is_familiar = (forms == strings["이"]) & follows_noun & shifted(tags.is_particle, -1, False)
    last = ((ends_noun | is_familiar) & ~blank).nonzero()[0]
    joins = is_among(forms, _CONJUNCTIONS) & follows_noun & ~tags.is_nominal
    # Within a list, a noun phrase has no verb and no other particle.
    barrier = np.maximum.accumulate(positions * (joins | tags.is_verb | tags.is_particle))
    conjunction = barrier[last]
    is_group = joins[conjunction] & (conjunction > sentence_start[last]) & (conjunction < last)
    is_group &= last - conjunction <= _LONGEST_CONJUNCT
    earliest = np.where(is_group, conjunction + 1, sentence_start[last])
    # The network knows no English, so it would take "I saw you" for one phrase.
    is_pronoun = is_among(forms[last], _ENGLISH)
    earliest = np.where(is_pronoun, last, earliest)
    groups = last[is_group]
    return (
        Places.of(Role.MENTION, earliest, last, last + 1),
        Places.of(Role.GROUP, sentence_start[groups], conjunction[is_group] - 1, groups + 1),
    )


def _predicates(
    tags: _Tags,
    words: np.ndarray,
    word_of: np.ndarray,
    is_last: np.ndarray,
    quotation_of: np.ndarray,
) -> Places:
    """Each eojeol with a verb in it, and each that ends a sentence, as a headline's noun does."""
    is_predicate = is_last.copy()
    is_predicate[word_of[tags.is_verb]] = True
    extents = []
    for start, last in words[is_predicate].tolist():
        while start < last and tags.is_symbol[start]:
            start += 1
        # The predicate of 간다"고 is inside the quotation.
        while last > start and (tags.is_symbol[last] or quotation_of[last] != quotation_of[start]):
            last -= 1
        if not tags.is_symbol[start]:
            extents.append((start, last + 1))
    starts, ends = np.array(extents, dtype=np.int64).reshape(-1, 2).T
    return Places.of(Role.PREDICATE, starts, starts, ends)
