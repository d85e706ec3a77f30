"""What `koref_coref` asks of a language."""

from collections.abc import Collection
from typing import NamedTuple, Protocol, cast

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry

from ..candidates import Listed, Source
from ..links import Link
from .cues import CueGroup

_REGISTERED_FOR = {"ko": "spacy_koref.KoreanFeatures.v1", "en": "spacy_koref.EnglishFeatures.v1"}


class CandidatePairs(Protocol):
    """The pairs worth scoring, as indices of candidates, sorted by `mention`."""

    mention: np.ndarray
    antecedent: np.ndarray


class CandidateAnalysis(Protocol):
    """The ranker's input for one Doc, and the language's say in what is linked."""

    mention_cues: np.ndarray  # embedding rows, (candidates, cues)
    pair_cues: np.ndarray  # embedding rows, (pairs, cues)

    @property
    def pairs(self) -> CandidatePairs: ...

    @property
    def is_anaphoric(self) -> np.ndarray:
        """Which candidates need an antecedent by their form."""

    def anchors(self) -> np.ndarray:
        """The tokens whose vectors stand for each candidate, (candidates, 3)."""

    def prior_odds(self) -> np.ndarray:
        """A factor for each pair's learnt odds."""

    def mention_floor(self) -> np.ndarray:
        """Each candidate's least probability of being a mention."""

    def choose_links(self, options: list[Link], threshold: float) -> list[Link]:
        """The links to make, out of scored options that are sorted by mention."""


class Gathered(NamedTuple):
    extents: np.ndarray  # (candidates, 2) tokens
    analysis: CandidateAnalysis | None  # None without candidates, or if no cues were asked for


class Features(Protocol):
    def __call__(
        self,
        doc: Doc,
        *,
        sources: Collection[Source],
        listed: Listed,
        cues: Collection[CueGroup] | None,
    ) -> Gathered:
        """Gather a Doc's candidates from `sources`, and analyse them unless `cues` is None.

        listed: the Doc's own mentions. cues: the groups of cues that the model reads.
        """


def default_features(lang: str) -> Features:
    """A language that has no features of its own gets the Korean ones."""
    name = _REGISTERED_FOR.get(lang, _REGISTERED_FOR["ko"])
    return cast(Features, registry.misc.get(name)())
