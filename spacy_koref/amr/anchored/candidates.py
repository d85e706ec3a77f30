"""The nodes that the runs of a sentence may spell, with the evidence for each."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from math import log1p
from struct import Struct
from typing import NamedTuple

import numpy as np

from ...korean.concepts import is_function, is_verb
from ..graph import has_sense, strip_sense
from ..notation import quote
from ..sentence import Sentence, entity_spans, words_of
from .lexicon import CONSTANT, NAME, Lexicon
from .run_features import run_edges, run_features
from .spelling import (
    MAX_NAME_TOKENS,
    Extent,
    is_short_enough,
    last_spelling_ends,
    number_of,
    spellings,
    stem_of,
)

# The Korean corpus gives -00 to a predicate that has no frame.
_NEW_SENSES = ("-00", "-01")
_SPELLING_RULES = ("stem", "hyphens", "verb", "clipped")
# Saved weights have a row for each of these, in this order.
RULES = (
    *(f"{rule} {sense}" for rule in _SPELLING_RULES for sense in ("plain", "known", *_NEW_SENSES)),
    *("name", "string", "number", "lexicon"),
)
_RULE_NUMBERS = {rule: number for number, rule in enumerate(RULES)}
NAME_RULE = _RULE_NUMBERS["name"]
EVIDENCE_WIDTH = 8
_EVIDENCE = Struct(f"{EVIDENCE_WIDTH}f")


@dataclass
class Candidates:
    """The first three have an entry for each run, and the others one for each candidate."""

    extents: list[Extent]
    stems: list[str]
    features: list[tuple[str, ...]]
    runs: np.ndarray
    readings: list[str]
    rules: np.ndarray
    evidence: np.ndarray


class _Options(NamedTuple):
    """A run's candidates. The numbers are packed, so that a sentence's are joined at once."""

    readings: tuple[str, ...]
    rules: bytes
    evidence: bytes


def find_candidates(
    sentence: Sentence, lexicon: Lexicon, plausible: list[Extent] | None = None
) -> Candidates:
    """Of every run, or only of the entities and the `plausible` ones."""
    entities, quoted = entity_spans(sentence), _quoted(sentence)
    nominal_ends, marked = _nominal_ends(sentence), {*entities, *quoted}
    if plausible is None:
        plausible = [*_readable_runs(sentence, lexicon, nominal_ends), *quoted]
    kept, stems, features, options = [], [], [], []
    edges, texts = run_edges(sentence), [token.text for token in sentence]
    for extent in sorted({*plausible, *entities}):
        start, end = extent
        run, text = sentence[start:end], "".join(texts[start:end])
        if not is_short_enough(extent, text):
            continue
        stem, may_be_name = stem_of(run, text), end <= nominal_ends[start] or extent in marked
        is_named = may_be_name or NAME in lexicon.get("readings", stem)
        name = " ".join(words_of(run)) if is_named and run[0].word != run[-1].word else text
        spelt, number = tuple(spellings(run, text).items()), number_of(run, text)
        found = _options(lexicon, stem, spelt, number, name if is_named else None)
        if found.readings:
            kept.append(extent)
            stems.append(stem)
            options.append(found)
            entity = entities.get(extent)
            features.append(run_features(run, text, entity, edges, extent, extent in quoted))
    readings, rules, evidence = zip(*options) if options else ((), (), ())
    return Candidates(
        extents=kept,
        stems=stems,
        features=features,
        runs=np.repeat(np.arange(len(kept)), [*map(len, readings)]),
        readings=[*chain.from_iterable(readings)],
        rules=np.frombuffer(b"".join(rules), np.uint8).astype(np.int64),
        evidence=np.frombuffer(b"".join(evidence), np.float32).reshape(-1, EVIDENCE_WIDTH),
    )


def _readable_runs(
    sentence: Sentence, lexicon: Lexicon, nominal_ends: list[int]
) -> Iterator[Extent]:
    """Each run that may be a name, may spell something, or has been read before."""
    known, beginnings = lexicon.tables["readings"], lexicon.beginnings
    for start, last_end in enumerate(map(max, nominal_ends, last_spelling_ends(sentence))):
        text = ""
        for end, token in enumerate(sentence[start : start + MAX_NAME_TOKENS], start + 1):
            if end <= last_end or text + token.stem in known:
                yield start, end
            text += token.text
            if end >= last_end and text not in beginnings:
                break


@lru_cache(maxsize=30_000)
def _options(
    lexicon: Lexicon,
    stem: str,
    spelt: tuple[tuple[str, str], ...],
    number: str | None,
    name: str | None,
) -> _Options:
    known, seen = lexicon.get("readings", stem), lexicon.occurrences(stem)
    found = _readings(lexicon, known, spelt, number, name)
    rules = bytes(map(_RULE_NUMBERS.__getitem__, found.values()))
    return _Options(tuple(found), rules, _evidence(found, seen, known, lexicon))


def _readings(
    lexicon: Lexicon,
    known: dict[str, int],
    spelt: tuple[tuple[str, str], ...],
    number: str | None,
    name: str | None,
) -> dict[str, str]:
    """Each reading of a run, and the rule that gives it."""
    found = {}
    for base, rule in spelt:
        found[base] = f"{rule} plain"
        if senses := lexicon.senses(base):
            found.update(dict.fromkeys(senses, f"{rule} known"))
        else:
            for sense in _NEW_SENSES:
                found[base + sense] = f"{rule} {sense}"
    if number:
        found[CONSTANT + number] = "number"
    if name is not None:
        found[NAME] = "name"
        found[CONSTANT + quote(name)] = "string"
    for reading in known:
        found.setdefault(reading, "lexicon")
    return found


def _evidence(
    readings: Collection[str], seen: int, known: dict[str, int], lexicon: Lexicon
) -> bytes:
    """EVIDENCE_WIDTH numbers for each reading, end to end."""
    bases = [*map(strip_sense, readings)]
    if not (seen or known) and lexicon.tables["concepts"].keys().isdisjoint(bases):
        return bytes(_EVIDENCE.size * len(readings))
    read, evidence = sum(known.values()), []
    for reading, base in zip(readings, bases):
        concepts = lexicon.get("concepts", base)
        count, as_concept = known.get(reading, 0), concepts.get(reading, 0)
        evidence.append(
            _EVIDENCE.pack(
                log1p(seen) / 2,
                log1p(count) / 2,
                count / (seen + 0.5),
                (read - count) / (seen + 0.5),
                (seen - read) / (seen + 0.5),
                count > 0,
                log1p(as_concept) / 2,
                as_concept / (sum(concepts.values()) + 0.5),
            )
        )
    return b"".join(evidence)


def same_but_for_sense(first: str, second: str) -> bool:
    return has_sense(first) and has_sense(second) and strip_sense(first) == strip_sense(second)


def _nominal_ends(sentence: Sentence) -> list[int]:
    """For each start, the end of the longest run of four words or fewer that could be a name."""
    ends = []
    end = len(sentence)
    for start, token in reversed(list(enumerate(sentence))):
        if is_function(token.tag) or is_verb(token.tag):
            end = start
        while end > start and sentence[end - 1].word - token.word > 3:
            end -= 1
        ends.append(end)
    return ends[::-1]


def _quoted(sentence: Sentence) -> set[Extent]:
    starts = [i + 1 for i, token in enumerate(sentence) if token.text in "'\"‘“<《〈「『"]
    ends = [i for i, token in enumerate(sentence) if token.text in "'\"’”>》〉」』"]
    return {(start, end) for start in starts for end in ends if start < end}
