"""The `koref_coref` component."""

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..annotation import (
    FULL_SCOPE,
    LINKS_ONLY,
    MENTIONS_KEY,
    get_scope,
    get_speakers,
    has_coreference,
)
from ..glue.model import TaskModel
from ..glue.pipe import Scorer, TaskPipe
from ..grouping import number_keys
from ..korean.tokens.morphemes import Morphemes
from .candidates import Listed, Source, gather, gather_english, listed_mentions
from .features.english.analysis import EnglishAnalysis
from .features.korean.analysis import Analysis
from .gold import gold_entities, label_candidates
from .links import write_chains
from .networks.shared import AnyAnalysis, Candidates, Gold, Resolution

# Training prepares an example once, and again only if the components before us answer otherwise.
_prepared: WeakKeyDictionary[Doc, tuple[int, tuple[Candidates, Gold] | None]] = WeakKeyDictionary()


@Language.factory(
    "koref_coref",
    assigns=["doc.spans"],
    default_config={
        "model": {
            "@architectures": "spacy_koref.AntecedentRanker.v1",
            "tok2vec": {"@architectures": "spacy_koref.MorphemeEncoder.v1"},
        },
        "candidates": ["mentions", "entities", "phrases"],
        "mentions_key": MENTIONS_KEY,
        "filter_mentions": True,
        "threshold": 0.3,
        "singletons": False,
        "scorer": {"@scorers": "spacy_koref.CorefScorer.v1", "match": "head"},
    },
    default_score_weights={"coref_conll_f": 1.0, "coref_per_scope": None},
)
def make_coref(
    nlp: Language,
    name: str,
    model: TaskModel,
    candidates: Sequence[Source],
    mentions_key: str,
    filter_mentions: bool,
    threshold: float,
    singletons: bool,
    scorer: Scorer | None,
) -> "CoreferenceResolver":
    return CoreferenceResolver(
        nlp.vocab,
        model,
        name,
        scorer,
        candidates=candidates,
        mentions_key=mentions_key,
        filter_mentions=filter_mentions,
        threshold=threshold,
        singletons=singletons,
    )


class CoreferenceResolver(TaskPipe):
    """Links mentions into chains. The keyword settings are attributes, and may be changed."""

    def __init__(
        self,
        vocab: Vocab,
        model: TaskModel,
        name: str,
        scorer: Scorer | None,
        *,
        candidates: Sequence[Source],
        mentions_key: str,
        filter_mentions: bool,
        threshold: float,
        singletons: bool,
    ) -> None:
        super().__init__(vocab, model, name, scorer)
        if not 0 <= threshold <= 1:
            raise ValueError(f"threshold is a probability from 0 to 1, not {threshold}.")
        if not candidates or set(candidates) - {"mentions", "entities", "phrases"}:
            raise ValueError(f"candidates lists mentions, entities or phrases, not {candidates}.")
        self.candidates = list(candidates)
        self.mentions_key = mentions_key
        self.filter_mentions = filter_mentions
        self.threshold = threshold
        self.singletons = singletons

    def _learn_sizes(self, examples: list[Example]) -> dict[str, Any]:
        scopes = {get_scope(eg.reference) for eg in examples if has_coreference(eg.reference)}
        self._report_unaligned("coreference", 0, len(scopes))
        self.cfg["labels"] = sorted({*scopes, *self.labels} - {LINKS_ONLY}) or [FULL_SCOPE]
        return {"scopes": len(self.labels)}

    def _prepare(self, doc: Doc) -> Candidates | None:
        listed = listed_mentions(doc, self.mentions_key) if "mentions" in self.candidates else {}
        return self._candidates(doc, listed)

    def _candidates(self, doc: Doc, listed: Listed) -> Candidates | None:
        cues = self.model.attrs.get("cues")
        analysis: AnyAnalysis | None = None
        if self.vocab.lang == "en":
            extents = np.array(gather_english(doc, self.candidates, listed))
            if len(extents) and cues is not None:
                analysis = EnglishAnalysis(doc, extents, cues)
        else:
            tokens = Morphemes(doc)
            found = gather(doc, tokens, self.candidates, listed)
            extents = np.array([candidate[:2] for candidate in found])
            if found and cues is not None:
                analysis = Analysis(doc, tokens, found, cues)
        if not len(extents):
            return None
        speakers = None
        if self.model.attrs.get("speakers"):
            speakers = number_keys(get_speakers(doc))[extents[:, 0]]
        return Candidates(extents, analysis, speakers)

    def _prepare_gold(self, example: Example) -> tuple[Candidates, Gold] | None:
        doc, gold = example.predicted, example.reference
        if not has_coreference(gold):
            return None
        listed = listed_mentions(doc, self.mentions_key) if self.mentions_key in doc.spans else None
        annotation = doc.to_array(["ORTH", "HEAD", "DEP", "ENT_IOB", "ENT_TYPE"]).tobytes()
        inputs = [self.model.attrs.get(name) for name in ("cues", "speakers")]
        settings = (listed, self.candidates, inputs, self.labels)
        fingerprint = hash((annotation, repr(settings)))
        if _prepared.get(gold, (None,))[0] != fingerprint:
            _prepared[gold] = fingerprint, self._label(doc, gold, listed)
        return _prepared[gold][1]

    def _label(self, doc: Doc, gold: Doc, listed: Listed | None) -> tuple[Candidates, Gold] | None:
        """Where no mentions were predicted for the example, the gold ones stand in."""
        entities = gold_entities(doc, gold)
        listed = dict.fromkeys(entities, "") if listed is None else listed
        if not (candidates := self._candidates(doc, listed)):
            return None
        labels, scope = label_candidates(candidates.extents, entities), get_scope(gold)
        number = None if scope == LINKS_ONLY else self._label_index(scope)
        return candidates, Gold(labels, number, is_complete=scope == FULL_SCOPE)

    def _annotate(self, doc: Doc, prediction: Resolution | None) -> None:
        if prediction is None:
            write_chains(doc, [], [])
            return
        (extents, analysis, _), options, is_mention = prediction
        if not self.filter_mentions:
            is_mention = np.ones_like(is_mention)
        elif analysis is not None:
            is_mention = np.maximum(is_mention, analysis.mention_floor())
        weights = is_mention.tolist()
        links = [(i, j, p * weights[i]) for i, j, p in options if weights[i] >= self.threshold]
        if analysis is None:
            links = [link for link in links if link[2] >= self.threshold]
        else:
            links = analysis.choose_links(links, self.threshold)
        places = [(start, end) for start, end in extents.tolist()]
        alone = []
        if self.singletons:
            # The corpora leave many a lone name unmarked, so the network doubts them.
            entities = {(entity.start, entity.end) for entity in doc.ents}
            alone = [i for i, place in enumerate(places) if weights[i] >= 0.5 or place in entities]
        write_chains(doc, places, links, alone)
