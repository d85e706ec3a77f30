"""An English Doc's candidates with their pairs and cues: the counterpart of `analysis.py`."""

from collections.abc import Collection

import numpy as np
from spacy.tokens import Doc

from ....english.phrases import Form
from ...clustering import Profile, join_chains
from ...links import Link
from ..korean.cues import CueGroup
from ..korean.table import NOBODY
from .cues import mention_cues, pair_cues
from .pairs import EnglishPairs
from .table import EnglishTable


class EnglishAnalysis:
    def __init__(self, doc: Doc, extents: np.ndarray, groups: Collection[CueGroup]) -> None:
        self.table = table = EnglishTable(doc, extents)
        self.pairs = EnglishPairs(table)
        self.mention_cues = mention_cues(table, self.pairs, groups)
        self.pair_cues = pair_cues(table, self.pairs, groups)
        self.is_anaphoric = table.is_pronoun | (table.form == Form.DEMONSTRATIVE)
        # "I" is sure to be its speaker. "You" may be anyone at all, so the network decides.
        is_sure = (table.form == Form.FIRST) & ("speakers" in groups)
        self._sure_participant: list[int] = np.where(is_sure, table.participant, NOBODY).tolist()

    def anchors(self) -> np.ndarray:
        """Each candidate's first token, last token and head."""
        return np.stack([self.table.start, self.table.end - 1, self.table.head], axis=1)

    def prior_odds(self) -> np.ndarray:
        return np.ones(len(self.pairs.mention))

    def mention_floor(self) -> np.ndarray:
        return np.zeros(self.table.size)

    def choose_links(self, options: list[Link], threshold: float) -> list[Link]:
        """Each speaker's "I" is one chain, and never that of another speaker's."""
        latest: dict[int, int] = {}
        certain = []
        for index, participant in enumerate(self._sure_participant):
            if participant != NOBODY and participant in latest:
                certain.append((index, latest[participant]))
            latest[participant] = index
        return join_chains(self.table.size, certain, self._profile, options, threshold)

    def _profile(self, index: int) -> Profile:
        participant, phrase = self._sure_participant[index], self.table.phrases[index]
        sex = phrase.sex if phrase.form == Form.HE_OR_SHE else None
        return Profile(sex, None, None if participant == NOBODY else participant)
