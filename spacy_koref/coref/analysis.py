"""A Doc's candidates with their pairs, rules and cues: the ranker's whole input."""

from collections.abc import Collection

import numpy as np
from spacy.tokens import Doc

from ..korean.morphemes import Morphemes
from .candidates import Candidate
from .cues import CueGroup, mention_cues, pair_cues
from .pairs import Pairs
from .rules import apply_rules
from .table import MentionTable


class Analysis:
    def __init__(
        self, doc: Doc, tokens: Morphemes, candidates: list[Candidate], groups: Collection[CueGroup]
    ) -> None:
        self.table = MentionTable(doc, tokens, candidates)
        self.pairs = Pairs(self.table)
        self.rules = apply_rules(self.table, self.pairs)
        self.mention_cues = mention_cues(self.table, self.pairs, self.rules, groups)
        self.pair_cues = pair_cues(self.table, self.pairs, self.rules, groups)

    def mention_floor(self) -> np.ndarray:
        """What a rule can link is a mention, whether or not the training corpora would mark it."""
        floor = np.zeros(self.table.size)
        floor[self.pairs.mention[self.rules > 0]] = 1.0
        return floor

    def ruled(self) -> list[tuple[int, int, int]]:
        """The (mention, antecedent, rule) links that the rules make."""
        chosen = self.rules > 0
        columns = (self.pairs.mention, self.pairs.antecedent, self.rules)
        return list(zip(*(column[chosen].tolist() for column in columns)))
