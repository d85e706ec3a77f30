"""The `koref_coref` component, where its model is the joint resolver."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ...annotation import FULL_SCOPE, LINKS_ONLY, get_scope, has_coreference
from ...encoders.discourse import BY_HEAD, exact_places
from ...korean.reference.lexicon import PLACE_PRONOUNS
from ...korean.reference.places import Places, Role, survey
from ...korean.tokens.morphemes import Morphemes
from ..candidates import check_requirements, listed_mentions
from ..component import CoreferenceResolver
from ..features.korean.nodes import Setting
from ..features.korean.voices import is_participant
from .decoding import find_entities
from .gold import Gold, read_gold
from .network import Document, Resolution
from .writing import write_entities, write_nothing

_PLACE_REACH = 60  # tokens
# Training prepares an example once, and again only if the components before us answer otherwise.
_prepared: WeakKeyDictionary[Doc, tuple[int, tuple[Document, Gold] | None]] = WeakKeyDictionary()


class JointResolver(CoreferenceResolver):
    """Also writes dropped subjects, quotations and names."""

    def _learn_sizes(self, examples: list[Example]) -> dict[str, Any]:
        if self.vocab.lang != "ko":
            raise ValueError("spacy_koref.JointResolver.v1 reads Korean. Use AntecedentRanker.")
        sizes = super()._learn_sizes(examples)
        main = self.labels.index(FULL_SCOPE) if FULL_SCOPE in self.labels else None
        return sizes | {"main_scope": main}

    def _prepare(self, doc: Doc) -> Any:
        check_requirements(doc, self.candidates)
        listed = listed_mentions(doc, self.mentions_key) if "mentions" in self.candidates else {}
        return self._document(doc, listed)

    def _document(self, doc: Doc, listed: dict[tuple[int, int], str]) -> Document | None:
        if (seen := survey(doc)) is None:
            return None
        # The finder judges again what its twin, the mention tagger, has listed.
        is_ours = "phrases" in self.candidates and doc.spans.get(self.mentions_key) is not None
        is_ours = is_ours and doc.spans[self.mentions_key].attrs.get(BY_HEAD, False)
        given = set() if is_ours else set(listed)
        if "entities" in self.candidates and "phrases" not in self.candidates:
            given |= {(entity.start, entity.end) for entity in doc.ents}
        exact, places = exact_places(sorted(given)), seen.places
        if given or "phrases" not in self.candidates:
            is_replaced = np.isin(places.end, exact.end) | ("phrases" not in self.candidates)
            places = Places.joined(places.select(~(places.is_mention & is_replaced)), exact)
        setting = Setting(doc, seen.with_places(places))
        tokens = setting.tokens
        needed = [i + 1 for i in range(len(doc)) if is_participant(tokens, i)]
        needed += [end for end in tokens.entity_starts if tokens.entity_labels[end - 1] == "PS"]
        needed += _places_pointed_at(tokens)
        if self.singletons or not self.filter_mentions:
            needed += [end for _, end in listed] + [*tokens.entity_starts]
        is_needed = np.zeros(len(doc) + 1, dtype=bool)
        is_needed[needed + exact.end.tolist()] = True
        is_required = is_needed[places.end] & (places.role == Role.MENTION.value)
        groups = (places.role == Role.GROUP.value).nonzero()[0].tolist()
        is_required[[row for row in groups if _joins_people(tokens, places, row)]] = True
        return Document(setting, is_required)

    def _prepare_gold(self, example: Example) -> Any:
        doc, gold = example.predicted, example.reference
        if not has_coreference(gold) or get_scope(gold) == LINKS_ONLY:
            return None
        has_listed = "mentions" in self.candidates and self.mentions_key in doc.spans
        listed = listed_mentions(doc, self.mentions_key) if has_listed else {}
        annotation = doc.to_array(["ORTH", "HEAD", "DEP", "ENT_IOB", "ENT_TYPE"]).tobytes()
        fingerprint = hash((annotation, repr((listed, self.candidates, self.labels))))
        if _prepared.get(gold, (None,))[0] != fingerprint:
            pair = None
            if document := self._document(doc, listed):
                setting, scope = document.setting, self._label_index(get_scope(gold))
                pair = (
                    document,
                    read_gold(doc, gold, setting.survey.places, setting.speakers, scope),
                )
            _prepared[gold] = fingerprint, pair
        return _prepared[gold][1]

    def _annotate(self, doc: Doc, prediction: Any) -> None:
        if prediction is None:
            write_nothing(doc)
            return
        entities = find_entities(
            prediction, threshold=self.threshold, filter_mentions=self.filter_mentions
        )
        alone = self._lone_mentions(doc, prediction) if self.singletons else None
        write_entities(doc, prediction, entities, alone)

    def _lone_mentions(self, doc: Doc, found: Resolution) -> list[int]:
        """The corpora leave many a lone name unmarked, so an entity is a mention too."""
        nodes = found.nodes
        ends_entity = np.isin(nodes.end, [entity.end for entity in doc.ents])
        is_likely = (found.is_mention >= 0.5) | ends_entity | (not self.filter_mentions)
        return np.flatnonzero(is_likely & (nodes.role == Role.MENTION)).tolist()


def _joins_people(tokens: Morphemes, places: Places, group: int) -> bool:
    """Whether 민수와 영희 is a mention shows only later, in a 그들."""
    labels, conjunction = tokens.entity_labels, places.latest[group] + 1
    before = labels[max(conjunction - 3, 0) : conjunction]
    return "PS" in before and "PS" in labels[conjunction : places.end[group]]


def _places_pointed_at(tokens: Morphemes) -> list[int]:
    """The ends of place names before a 그곳. Most never recur, so the finder would prune them."""
    pronouns = (i for i, tag in enumerate(tokens.tags) if tag == "NP")
    return [
        end
        for at in pronouns
        if tokens.words(at, at + 1)[0] in PLACE_PRONOUNS
        for end in range(max(at - _PLACE_REACH, 0) + 1, at + 1)
        if end in tokens.entity_starts and tokens.entity_labels[end - 1] in ("LC", "OG")
    ]
