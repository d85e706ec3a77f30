"""The nodes that the runs of a sentence may spell, with the evidence for each."""

from dataclasses import dataclass
from math import log1p

import numpy as np

from ...korean.concepts import is_function, is_verb
from ..graph import has_sense, strip_sense
from ..notation import quote
from ..sentence import Sentence, entity_spans, words_of
from .lexicon import CONSTANT, NAME, Lexicon
from .spelling import Extent, extents, number_of, spellings, stem_of

# The Korean corpus gives -00 to a predicate that has no frame.
_NEW_SENSES = ("-00", "-01")
_SPELLING_RULES = ("stem", "hyphens", "verb", "clipped")
RULES = (
    *(f"{rule} {sense}" for rule in _SPELLING_RULES for sense in ("plain", "known", *_NEW_SENSES)),
    *("name", "string", "number", "lexicon"),
)
_RULE_NUMBERS = {rule: number for number, rule in enumerate(RULES)}
EVIDENCE_WIDTH = 8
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
    entities = entity_spans(sentence)
    kept: list[Extent] = []
    stems, features, runs, readings, rules, evidence = [], [], [], [], [], []
    for (start, end), text in extents(sentence):
        run = sentence[start:end]
        stem = stem_of(run, text)
        known = lexicon.get("readings", stem)
        is_quoted = _is_quoted(sentence, start, end)
        may_be_name = is_quoted or (start, end) in entities or _is_nominal(run)
        found = _readings(run, text, lexicon, known, may_be_name)
        if not found:
            continue
        seen, read = lexicon.occurrences(stem), sum(known.values())
        for reading, rule in found.items():
            count = known.get(reading, 0)
            concepts = lexicon.get("concepts", strip_sense(reading))
            as_concept = concepts.get(reading, 0)
            runs.append(len(kept))
            readings.append(reading)
            rules.append(_RULE_NUMBERS[rule])
            evidence.append(
                (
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
        kept.append((start, end))
        stems.append(stem)
        features.append(_run_features(sentence, (start, end), text, entities, is_quoted))
    return Candidates(
        extents=kept,
        stems=stems,
        features=features,
        runs=np.array(runs, dtype=np.int64),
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


def same_but_for_sense(first: str, second: str) -> bool:
    return has_sense(first) and has_sense(second) and strip_sense(first) == strip_sense(second)


def _is_nominal(run: Sentence) -> bool:
    if run[-1].word - run[0].word > 3:
        return False
    return not any(is_function(token.tag) or is_verb(token.tag) for token in run)


def _is_quoted(sentence: Sentence, start: int, end: int) -> bool:
    if not start or end == len(sentence):
        return False
    return sentence[start - 1].text in "'\"‘“<《〈「『" and sentence[end].text in "'\"’”>》〉」』"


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
