"""The `koref_coref` component."""

from collections.abc import Iterable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..annotation import (
    FULL_SCOPE,
    LINKS_ONLY,
    get_scope,
    get_speakers,
    has_coreference,
)
from ..annotation.chains import back_up_scores
from ..glue.model import TaskModel
from ..glue.pipe import Scorer, TaskPipe
from ..grouping import number_keys
from .candidates import Listed, Source, listed_mentions
from .features.protocol import Features, default_features
from .gold import gold_entities, label_candidates
from .links import write_chains
from .networks.shared import Candidates, Gold, Resolution

# Training prepares an example once, and again only if the components before us answer otherwise.
_prepared: WeakKeyDictionary[Doc, tuple[int, tuple[Candidates, Gold] | None]] = WeakKeyDictionary()


class CoreferenceResolver(TaskPipe):
    """Links mentions into chains. The keyword settings are attributes, and may be changed."""

    task = "coref"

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
        features: Features | None = None,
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
        self.features = features or default_features(vocab.lang)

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
        extents, analysis = self.features(doc, sources=self.candidates, listed=listed, cues=cues)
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
        settings = (listed, self.candidates, self.features, inputs, self.labels)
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

    def set_annotations(self, docs: Iterable[Doc], predictions: list[Any]) -> None:
        for doc, prediction in zip(docs, predictions):
            super().set_annotations([doc], [prediction])
            back_up_scores(doc)

    def _annotate(self, doc: Doc, prediction: Resolution | None) -> None:
        if prediction is None:
            write_chains(doc, [], [])
            return
        candidates, options, is_mention = prediction
        extents, analysis = candidates.extents, candidates.analysis
        if not self.filter_mentions:
            is_mention = np.ones_like(is_mention)
        elif analysis is not None:
            is_mention = np.maximum(is_mention, analysis.mention_floor())
        weights = is_mention.tolist()
        links = [(i, j, p * weights[i]) for i, j, p in options if weights[i] >= self.threshold]
        if analysis is None:
            links = [(i, j, score) for i, j, score in links if score >= self.threshold]
        else:
            links = analysis.choose_links(links, self.threshold)
        places = [(start, end) for start, end in extents.tolist()]
        alone = []
        if self.singletons:
            # The corpora leave many a lone name unmarked, so the network doubts them.
            entities = {(entity.start, entity.end) for entity in doc.ents}
            alone = [i for i, place in enumerate(places) if weights[i] >= 0.5 or place in entities]
        write_chains(doc, places, links, alone)
