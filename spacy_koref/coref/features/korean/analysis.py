"""A Doc's candidates with their pairs, rules and cues: the ranker's whole input."""

from collections.abc import Collection

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry

from ....korean.reference.referents import Kind
from ....korean.tokens.morphemes import Morphemes
from ...candidates import Listed, Source
from ...links import Link
from ..cues import CueGroup
from ..protocol import Features, Gathered
from .candidates import Candidate, gather
from .chains import choose_links
from .cues import mention_cues, pair_cues
from .pairs import Pairs
from .rules import apply_rules, gender_agreement
from .table import MentionTable

_RULE_ODDS = 3.0
_GENDER_MISMATCH_ODDS = 0.1


@registry.misc("spacy_koref.KoreanFeatures.v1")
def make_korean_features() -> Features:
    return korean_features


def korean_features(
    doc: Doc, *, sources: Collection[Source], listed: Listed, cues: Collection[CueGroup] | None
) -> Gathered:
    tokens = Morphemes(doc)
    found = gather(doc, tokens, sources, listed)
    extents = np.array([(candidate.start, candidate.end) for candidate in found])
    return Gathered(
        extents, Analysis(doc, tokens, found, cues) if found and cues is not None else None
    )


class Analysis:
    def __init__(
        self, doc: Doc, tokens: Morphemes, candidates: list[Candidate], groups: Collection[CueGroup]
    ) -> None:
        self.groups = groups
        self.table = MentionTable(doc, tokens, candidates)
        self.pairs = Pairs(self.table)
        self.rules = apply_rules(self.table, self.pairs)
        self.mention_cues = mention_cues(self.table, self.pairs, self.rules, groups)
        self.pair_cues = pair_cues(self.table, self.pairs, self.rules, groups)

    @property
    def is_anaphoric(self) -> np.ndarray:
        return self.table.kind >= Kind.DEMONSTRATIVE

    def anchors(self) -> np.ndarray:
        """Each candidate's first and last token, and the word that it depends on."""
        return np.stack([self.table.core_start, self.table.end - 1, self.table.governor], axis=1)

    def prior_odds(self) -> np.ndarray:
        """A factor for each pair's learnt odds. The corpora have little modern, everyday text,
        where the rules and a name's gender are more reliable than the network learns.
        """
        odds = np.ones(len(self.rules))
        if "rules" in self.groups:
            odds[self.rules > 0] *= _RULE_ODDS
        if "agreement" in self.groups:
            odds[gender_agreement(self.table, self.pairs) <= -2] *= _GENDER_MISMATCH_ODDS
        return odds

    def mention_floor(self) -> np.ndarray:
        """What a rule links is a mention, marked by the corpora or not, unless in a compound."""
        floor = np.zeros(self.table.size)
        floor[self.pairs.mention[self.rules > 0]] = "rules" in self.groups
        return floor * ~(self.table.is_modifier & self.table.is_name)

    def choose_links(self, options: list[Link], threshold: float) -> list[Link]:
        return choose_links(self.table, options, threshold)

    def ruled(self) -> list[tuple[int, int, int]]:
        """The (mention, antecedent, rule) links that the rules make."""
        chosen = self.rules > 0
        columns = (self.pairs.mention, self.pairs.antecedent, self.rules)
        return list(zip(*(column[chosen].tolist() for column in columns)))
