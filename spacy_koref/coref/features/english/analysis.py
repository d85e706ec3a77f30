"""An English Doc's candidates with their pairs and cues: the ranker's whole input."""

from collections.abc import Collection

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry

from ....english.phrases import Form
from ...candidates import Listed, Source
from ...clustering import Profile, join_chains, link_repeats
from ...links import Link
from ..cues import CueGroup
from ..protocol import Features, Gathered
from ..speakers import NOBODY
from .candidates import gather_english
from .cues import mention_cues, pair_cues
from .pairs import EnglishPairs
from .table import EnglishTable


@registry.misc("spacy_koref.EnglishFeatures.v1")
def make_english_features() -> Features:
    return english_features


def english_features(
    doc: Doc, *, sources: Collection[Source], listed: Listed, cues: Collection[CueGroup] | None
) -> Gathered:
    extents = np.array(gather_english(doc, sources, listed))
    return Gathered(
        extents, EnglishAnalysis(doc, extents, cues) if len(extents) and cues is not None else None
    )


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
        certain = link_repeats(None if each == NOBODY else each for each in self._sure_participant)
        return join_chains(self.table.size, certain, self._profile, options, threshold)

    def _profile(self, index: int) -> Profile:
        participant, phrase = self._sure_participant[index], self.table.phrases[index]
        sex = phrase.sex if phrase.form == Form.HE_OR_SHE else None
        return Profile(
            gender=sex, full_name=None, participant=None if participant == NOBODY else participant
        )
