"""Which pairs of mentions the SVM judges, and what it sees of each."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from spacy.tokens import Doc

from ...grouping import number_keys
from ...korean.reference.names import compare_names, is_clipped_from, short_names
from ...korean.reference.referents import Case, Gender, Kind, Referent
from ...korean.reference.roles import FUNCTIONS, HEAD_TAGS, function_of
from ...korean.tokens.morphemes import Morphemes
from ..features.korean.candidates import gather
from ..features.korean.sizes import CASES, CATEGORIES, GENDERS, KINDS
from ..features.korean.table import MentionTable
from ..features.speakers import NOBODY
from ..links import Extent

# Every feature is a category. These give the number of values of each, in the order of columns.
_OF_MENTION = {
    "kind": KINDS,
    "category": CATEGORIES,
    "gender": GENDERS,
    "plural": 2,
    "head_tag": len(HEAD_TAGS) + 1,
    "particle": CASES,
    "role": len(FUNCTIONS) + 1,
    "length": 5,
    "modified": 2,
    "main_clause": 2,
    "quoted": 2,
    "first_use": 2,
    "frequency": 4,
}
_OF_PAIR = {
    "sentence_distance": 7,
    "mention_distance": 8,
    "subjects_between": 4,
    "same_text": 2,
    "same_base": 2,
    "same_head": 2,
    "same_last_morpheme": 2,
    "containment": 5,
    "same_name": 3,
    "category_agreement": 3,
    "gender_agreement": 3,
    "number_agreement": 2,
    "same_particle": 2,
    "same_role": 2,
    "construction": 6,
    "quotation": 5,
    "quoted_speaker": 4,
    "same_speaker": 3,
}
FEATURES = {
    **{f"antecedent_{name}": size for name, size in _OF_MENTION.items()},
    **{f"anaphor_{name}": size for name, size in _OF_MENTION.items()},
    **_OF_PAIR,
}
# What a feature means depends on these: distance counts for a pronoun, spelling for a name.
_FORM_OF_KIND = {Kind.NAME: 1, Kind.TITLED: 1, Kind.NUMERIC: 1, Kind.FIRST: 3, Kind.SECOND: 3}
_FORMS = np.array([_FORM_OF_KIND.get(kind, 2 * (kind >= Kind.THIRD)) for kind in Kind])
_FORM_COUNT = int(_FORMS.max()) + 1
PAIR_TYPES = _FORM_COUNT**2
_DISTANT_ANTECEDENTS = 3


def pair_types(features: np.ndarray) -> np.ndarray:
    """Each of the two is a common noun, a name, a third-person pronoun, or "I" or "you"."""
    columns = [list(FEATURES).index(f"{side}_kind") for side in ("antecedent", "anaphor")]
    antecedent, anaphor = _FORMS[features[:, columns]].T
    return antecedent * _FORM_COUNT + anaphor


class MentionPairs:
    """One Doc's mentions, in the order of their heads. There is at least one."""

    def __init__(self, doc: Doc, extents: Iterable[Extent]) -> None:
        tokens = Morphemes(doc)
        candidates = gather(doc, tokens, ["mentions"], dict.fromkeys(extents, ""))
        self.extents = [(candidate.start, candidate.end) for candidate in candidates]
        self.table = table = MentionTable(doc, tokens, candidates)
        self.whole = number_keys("".join(tokens.texts[start:end]) for start, end in self.extents)
        self.morpheme = number_keys(tokens.lemmas[end - 1] for _, end in self.extents)
        self.role = _index_in(FUNCTIONS, [function_of(tokens, end - 1) for _, end in self.extents])
        self.subjects_before = np.cumsum(table.is_subject)
        # A text's letters, as bits, rule out most pairs before any string is compared.
        self.letters = np.array([_letter_bits(each.text) for each in table.referents], np.uint64)
        columns = self._describe_mentions(tokens)
        known = [np.minimum(columns[name], size - 1) for name, size in _OF_MENTION.items()]
        self.mentions = np.stack(known, axis=1).astype(np.uint8)

    def select(self, window: int) -> np.ndarray:
        """(anaphor, antecedent) rows: the `window` mentions before each, and a few earlier ones
        that share its head or its name. Their number is linear in the number of mentions.
        """
        anaphors = np.arange(self.table.size)[:, None]
        steps = np.arange(1, min(window, self.table.size) + 1)
        near = np.stack(np.broadcast_arrays(anaphors, anaphors - steps), axis=2).reshape(-1, 2)
        far: list[tuple[int, int]] = []
        beyond_window: dict[str, list[int]] = defaultdict(list)
        keys = [_search_keys(referent) for referent in self.table.referents]
        for anaphor in range(window + 1, self.table.size):
            for key in keys[anaphor - window - 1]:
                beyond_window[key].append(anaphor - window - 1)
            found = {i for key in keys[anaphor] for i in beyond_window[key][-_DISTANT_ANTECEDENTS:]}
            far += [(anaphor, antecedent) for antecedent in sorted(found)]
        pairs = np.concatenate([near[near[:, 1] >= 0], np.array(far, np.int64).reshape(-1, 2)])
        # A phrase and the entity that ends it have one head: there is nothing to decide.
        return pairs[self.table.end[pairs[:, 0]] != self.table.end[pairs[:, 1]]]

    def features(self, pairs: np.ndarray) -> np.ndarray:
        """The value of each feature, shape (pairs, len(FEATURES))."""
        anaphors, antecedents = pairs.T
        columns = self._compare(anaphors, antecedents)
        compared = np.stack([columns[name].astype(np.uint8) for name in _OF_PAIR], axis=1)
        return np.hstack([self.mentions[antecedents], self.mentions[anaphors], compared])

    def _describe_mentions(self, tokens: Morphemes) -> dict[str, np.ndarray]:
        table = self.table
        _, first_uses, uses = np.unique(table.text, return_index=True, return_counts=True)
        return {
            "kind": table.kind,
            "category": table.category,
            "gender": table.gender,
            "plural": table.plural,
            "head_tag": _index_in(HEAD_TAGS, [tokens.tags[end - 1] for _, end in self.extents]),
            "particle": table.case,
            "role": self.role,
            "length": np.digitize(table.end - table.start, [2, 3, 5, 10]),
            "modified": table.start < table.core_start,
            "main_clause": table.in_main_clause,
            "quoted": table.quotation != NOBODY,
            "first_use": first_uses[table.text] == np.arange(table.size),
            "frequency": np.digitize(uses[table.text], [2, 3, 6]),
        }

    def _compare(self, i: np.ndarray, j: np.ndarray) -> dict[str, np.ndarray]:
        """`i` are the anaphors and `j` their antecedents."""
        table = self.table
        is_male = np.isin(table.gender, [Gender.MALE, Gender.LIKELY_MALE])
        gender = np.where(table.gender == Gender.UNKNOWN, 0, 1 + is_male)
        quoted_i, quoted_j = table.quotation[i] != NOBODY, table.quotation[j] != NOBODY
        same_quotation = quoted_i & (table.quotation[i] == table.quotation[j])
        speaker_i, speaker_j = table.quoted_speaker[i], table.quoted_speaker[j]
        containment, same_name = self._compare_spelling(i, j)
        return {
            "sentence_distance": np.digitize(
                table.sentence[i] - table.sentence[j], [1, 2, 3, 4, 6, 11]
            ),
            "mention_distance": np.digitize(i - j, [2, 3, 5, 8, 13, 21, 41]),
            "subjects_between": (self.subjects_before[i - 1] - self.subjects_before[j]).clip(0, 3),
            "same_text": self.whole[i] == self.whole[j],
            "same_base": table.text[i] == table.text[j],
            "same_head": table.head[i] == table.head[j],
            "same_last_morpheme": self.morpheme[i] == self.morpheme[j],
            "containment": containment,
            "same_name": same_name,
            "category_agreement": _agreement(table.category[i], table.category[j]),
            "gender_agreement": _agreement(gender[i], gender[j]),
            "number_agreement": table.plural[i] == table.plural[j],
            "same_particle": table.case[i] == table.case[j],
            "same_role": self.role[i] == self.role[j],
            "construction": _first_true(
                table.is_bracketed[i] & (table.start[i] == table.end[j] + 1),
                (table.case[j] == Case.BARE) & (table.core_start[i] == table.end[j]),
                table.start[i] <= table.start[j],
                (table.case[i] == Case.COPULA) & (table.governor[j] == table.end[i] - 1),
                table.governor[i] == table.governor[j],
            ),
            "quotation": _first_true(same_quotation, quoted_i & quoted_j, quoted_i, quoted_j),
            "quoted_speaker": _first_true(
                speaker_i == j, speaker_j == i, (speaker_i == speaker_j) & (speaker_i != NOBODY)
            ),
            "same_speaker": _agreement(table.participant[i] + 1, table.participant[j] + 1),
        }

    def _compare_spelling(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        table, shared = self.table, self.letters[i] & self.letters[j]
        may_contain = (shared == self.letters[i]) | (shared == self.letters[j])
        may_match = may_contain | (table.is_name[i] & table.is_name[j] & (shared > 0))
        values = np.zeros((2, len(i)), dtype=np.uint8)
        for row in np.flatnonzero(may_match).tolist():
            one, other = table.referents[i[row]], table.referents[j[row]]
            values[:, row] = _containment(one.text, other.text), compare_names(one.name, other.name)
        return values


def _containment(one: str, other: str) -> int:
    short, full = sorted((one, other), key=len)
    if short == full or len(short) < 2:
        return 0
    ways = full.startswith(short), full.endswith(short), short in full, is_clipped_from(short, full)
    return ways.index(True) + 1 if any(ways) else 0


def _search_keys(referent: Referent) -> set[str]:
    return {referent.head, *referent.name, *(short_names(referent.name) if referent.name else ())}


def _letter_bits(text: str) -> int:
    return sum({1 << ord(letter) % 61 for letter in text})


def _index_in(known: tuple[str, ...], values: list[str]) -> np.ndarray:
    return np.array([known.index(value) if value in known else len(known) for value in values])


def _agreement(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """0 where either is 0, which stands for unknown; else 1 if they differ and 2 if they agree."""
    return np.where((first == 0) | (second == 0), 0, 1 + (first == second))


def _first_true(*conditions: np.ndarray) -> np.ndarray:
    """The number, from 1, of the first condition that holds, or 0."""
    return np.select(conditions, range(1, len(conditions) + 1), 0)
