"""The nodes that the runs of a sentence may spell, with the evidence for each."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import log1p

import numpy as np

from ...korean.concepts import is_function, is_verb
from ..graph import has_sense, strip_sense
from ..notation import quote
from ..sentence import Sentence, entity_spans, words_of
from .lexicon import CONSTANT, NAME, Lexicon
from .spelling import Extent, extents, last_spelling_ends, number_of, spellings, stem_of

# The Korean corpus gives -00 to a predicate that has no frame.
_NEW_SENSES = ("-00", "-01")
_SPELLING_RULES = ("stem", "hyphens", "verb", "clipped")
# Saved weights have a row for each of these, in this order.
RULES = (
    *(f"{rule} {sense}" for rule in _SPELLING_RULES for sense in ("plain", "known", *_NEW_SENSES)),
    *("name", "string", "number", "lexicon"),
)
_RULE_NUMBERS = {rule: number for number, rule in enumerate(RULES)}
EVIDENCE_WIDTH = 8
_NO_EVIDENCE = (0.0,) * EVIDENCE_WIDTH
RUN_FEATURES = 8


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


def find_candidates(sentence: Sentence, lexicon: Lexicon) -> Candidates:
    entities, quoted = entity_spans(sentence), _quoted(sentence)
    nominal_ends, spelling_ends = _nominal_ends(sentence), last_spelling_ends(sentence)
    kept: list[Extent] = []
    evidence: list[float] = []
    stems, features, sizes, readings, rules = [], [], [], [], []
    for extent, text in extents(sentence):
        start, end = extent
        run = sentence[start:end]
        stem = stem_of(run, text)
        known = lexicon.get("readings", stem)
        may_be_name = end <= nominal_ends[start] or extent in entities or extent in quoted
        if not (known or may_be_name or end <= spelling_ends[start]):
            continue
        if not (found := _readings(run, text, lexicon, known, may_be_name)):
            continue
        kept.append(extent)
        stems.append(stem)
        features.append(_run_features(sentence, extent, text, entities, extent in quoted))
        sizes.append(len(found))
        readings += [*found]
        rules += [_RULE_NUMBERS[rule] for rule in found.values()]
        evidence += _evidence(found, stem, known, lexicon)
    return Candidates(
        extents=kept,
        stems=stems,
        features=features,
        runs=np.repeat(np.arange(len(kept)), sizes),
        readings=readings,
        rules=np.array(rules, dtype=np.int64),
        evidence=np.array(evidence, dtype=np.float32).reshape(-1, EVIDENCE_WIDTH),
    )


def _readings(
    run: Sentence, text: str, lexicon: Lexicon, known: dict[str, int], may_be_name: bool
) -> dict[str, str]:
    """Each reading of a run, and the rule that gives it."""
    found = {}
    for base, rule in spellings(run, text).items():
        found[base] = f"{rule} plain"
        if senses := lexicon.senses(base):
            found.update(dict.fromkeys(senses, f"{rule} known"))
        else:
            found.update({base + sense: f"{rule} {sense}" for sense in _NEW_SENSES})
    if number := number_of(run, text):
        found[CONSTANT + number] = "number"
    if may_be_name or NAME in known:
        found[NAME] = "name"
        found[CONSTANT + quote(" ".join(words_of(run)))] = "string"
    for reading in known:
        found.setdefault(reading, "lexicon")
    return found


def _evidence(
    readings: Iterable[str], stem: str, known: dict[str, int], lexicon: Lexicon
) -> list[float]:
    """EVIDENCE_WIDTH numbers for each reading, end to end."""
    seen, read = lexicon.occurrences(stem), sum(known.values())
    evidence: list[float] = []
    for reading in readings:
        concepts = lexicon.get("concepts", strip_sense(reading))
        if not (seen or known or concepts):
            evidence += _NO_EVIDENCE
            continue
        count, as_concept = known.get(reading, 0), concepts.get(reading, 0)
        evidence += (
            log1p(seen) / 2,
            log1p(count) / 2,
            count / (seen + 0.5),
            (read - count) / (seen + 0.5),
            (seen - read) / (seen + 0.5),
            count > 0,
            log1p(as_concept) / 2,
            as_concept / (sum(concepts.values()) + 0.5),
        )
    return evidence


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
    return {(start, end) for start in starts for end in ends}


def _run_features(
    sentence: Sentence, extent: Extent, text: str, entities: dict[Extent, str], is_quoted: bool
) -> tuple[str, ...]:
    start, end = extent
    first, last = sentence[start], sentence[end - 1]
    opens_word = not start or sentence[start - 1].word != first.word
    following = sentence[end] if end < len(sentence) else None
    next_tag = following.tag if following and following.word == last.word else "space"
    cuts_entity = bool(following and following.entity and not following.opens_entity)
    is_inside = first.entity == last.entity
    size = f"{min(end - start, 4)} {min(last.word - first.word, 3)}"
    return (
        f"size {size}",
        f"characters {min(len(text), 8)}",
        f"entity {entities.get(extent)}",
        f"entity edges {first.entity} {first.opens_entity} {is_inside} {cuts_entity}",
        f"edges {opens_word} {next_tag.partition('+')[0]}",
        f"tags {first.tag.partition('+')[0]} {last.tag.partition('+')[0]} {end - start > 1}",
        f"quoted {is_quoted}",
        f"last {text[-1]}",
    )
