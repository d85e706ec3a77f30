"""The `koref_mention_pair` component: the mention-pair SVM of Choi, Park and Lee (2015)."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.util import logger

from ...annotation import FULL_SCOPE, MENTIONS_KEY, get_scope, get_spans, has_coreference
from ...annotation.chains import back_up_scores
from ...annotation.needs import UnmetNeedError, check_ran
from ...glue.needs import StandsAside
from ...glue.pipe import Scorer
from ...glue.shim import NotTrainedError
from ..gold import gold_entities
from ..gold_mentions import GOLD_MENTIONS_KEY
from ..links import Extent, Link, write_chains
from .features import FEATURES, MentionPairs
from .model import PairSvm, fit_svm

Prediction = tuple[list[Extent], list[Link]]
FORMAT_VERSION = 1
_FILE_NAME = "svm.json"
_PAIRS_AT_ONCE = 50_000
_UNMARKED = -1


class MentionPairResolver(Pipe, StandsAside):
    """Judges pairs of mentions and merges those that it links. The settings are attributes.

    An SVM is fitted at one go, so it learns in `initialize` and has no `update`.
    """

    task = "coref"
    check_tokens: Callable[[Doc], None] | None = None  # set by the factory

    def __init__(
        self,
        name: str,
        scorer: Scorer | None,
        *,
        mentions_key: str,
        threshold: float,
        window: int,
        singletons: bool,
    ) -> None:
        if not 0 <= threshold <= 1:
            raise ValueError(f"threshold is a probability from 0 to 1, not {threshold}.")
        if window < 1:
            raise ValueError(f"window is a number of mentions, at least 1, not {window}.")
        self.name = name
        self.mentions_key = mentions_key
        self.threshold = threshold
        self.window = window
        self.singletons = singletons
        self.scorer = scorer
        self.svm: PairSvm | None = None

    def __call__(self, doc: Doc) -> Doc:
        with self._or_stand_aside(doc):
            self.set_annotations([doc], self.predict([doc]))
        return doc

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        if self.svm is None:
            raise NotTrainedError(
                f"The component '{self.name}' is not trained. Train it, call nlp.initialize() "
                "with examples, or source it from a trained pipeline."
            )
        found = map(self._find_mentions, docs)
        return [(each.extents, self._link(each, self.svm)) if each else ([], []) for each in found]

    def set_annotations(self, docs: Iterable[Doc], predictions: list[Prediction]) -> None:
        for doc, (extents, links) in zip(docs, predictions):
            write_chains(doc, extents, links, range(len(extents)) if self.singletons else ())
            back_up_scores(doc)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        cost: float = 0.01,
        max_pairs: int = 100_000,
        seed: int = 0,
    ) -> None:
        """Fit the SVM. The examples' predicted Docs must have their parse and mentions already.

        cost: the SVM's C. max_pairs: the size of the random sample of pairs that it is fitted on.
        """
        validate_get_examples(get_examples, f"{type(self).__name__}.initialize")
        if cost <= 0 or max_pairs < 2:
            raise ValueError(f"cost is above 0 and max_pairs at least 2, not {cost}, {max_pairs}.")
        features, answers = [np.empty((0, len(FEATURES)), np.uint8)], [np.empty(0, bool)]
        lost = total = 0
        for example in get_examples():
            doc, gold = example.predicted, example.reference
            if not has_coreference(gold):
                continue
            entities = gold_entities(doc, gold)
            mentions = self._find_mentions(doc)
            heads = {end for _, end in mentions.extents} if mentions else set()
            lost, total = lost + sum(end not in heads for _, end in entities), total + len(entities)
            if mentions:
                pairs, corefers = self._known_pairs(mentions, entities, get_scope(gold))
                features.append(mentions.features(pairs))
                answers.append(corefers)
        corefers = np.concatenate(answers)
        if corefers.all() or not corefers.any():
            raise ValueError(
                f"The component '{self.name}' needs training data with both pairs of mentions "
                f"that corefer and pairs that do not. {corefers.sum()} of {len(corefers)} corefer."
            )
        if lost:
            logger.warning(f"{self.name}: {lost} of {total} gold mentions have no candidate.")
        self.svm = fit_svm(
            np.concatenate(features), corefers, cost=cost, max_pairs=max_pairs, seed=seed
        )

    def _find_mentions(self, doc: Doc) -> MentionPairs | None:
        if not len(doc):
            return None
        if self.check_tokens:
            self.check_tokens(doc)
        if not doc.has_annotation("DEP"):
            check_ran(doc, "parser")
            raise UnmetNeedError(
                f"The component '{self.name}' needs a parse. Run 'parser' before it; in training, "
                "list that in the corpus's `annotate` setting."
            )
        if self.mentions_key not in doc.spans:
            check_ran(doc, "mentions")
            remedy = (
                f"Outside training and evaluation, set `mentions_key` to '{MENTIONS_KEY}'"
                if self.mentions_key == GOLD_MENTIONS_KEY
                else "Run a mention component before it, or set them yourself"
            )
            raise UnmetNeedError(
                f"The component '{self.name}' needs doc.spans['{self.mentions_key}']. {remedy}."
            )
        extents = [
            (span.start, span.end) for span in get_spans(doc, self.mentions_key) if len(span)
        ]
        return MentionPairs(doc, extents) if extents else None

    def _known_pairs(
        self, mentions: MentionPairs, entities: dict[Extent, int], scope: str
    ) -> tuple[np.ndarray, np.ndarray]:
        """The pairs whose answer the corpus gives, and those answers.

        A corpus lists all mentions of an entity that it marks, so one marked mention settles a
        pair. Of two unmarked ones it says nothing, unless it marks every kind.
        """
        by_head = {end: entity for (_, end), entity in sorted(entities.items())}
        labels = [entities.get(each, by_head.get(each[1], _UNMARKED)) for each in mentions.extents]
        pairs = mentions.select(self.window)
        anaphors, antecedents = np.array(labels)[pairs].T
        is_marked = (anaphors != _UNMARKED) | (antecedents != _UNMARKED)
        is_known = is_marked | (scope == FULL_SCOPE)
        return pairs[is_known], (is_marked & (anaphors == antecedents))[is_known]

    def _link(self, mentions: MentionPairs, svm: PairSvm) -> list[Link]:
        pairs = mentions.select(self.window)
        links: list[Link] = []
        for first in range(0, len(pairs), _PAIRS_AT_ONCE):
            block = pairs[first : first + _PAIRS_AT_ONCE]
            scores = svm.probabilities(mentions.features(block))
            is_linked = scores > self.threshold
            links += zip(*block[is_linked].T.tolist(), scores[is_linked].tolist())
        return links

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        saved = {"format": FORMAT_VERSION, "svm": self.svm and self.svm.to_dict()}
        return json.dumps(saved).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "MentionPairResolver":
        try:
            saved: dict[str, Any] = json.loads(data)
            if saved["format"] > FORMAT_VERSION:
                raise ValueError("It was saved by a newer spacy_koref: please upgrade.")
            self.svm = None if saved["svm"] is None else PairSvm.from_dict(saved["svm"])
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ValueError(f"Cannot read the weights of '{self.name}'. {error}") from error
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / _FILE_NAME).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "MentionPairResolver":
        return self.from_bytes((Path(path) / _FILE_NAME).read_bytes())
