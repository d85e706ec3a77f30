"""The `koref_*` factories and their settings.

Every spaCy pipeline imports this module, whether it uses our components or not. So a component's
own module is imported only when the component is made.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from spacy.language import Language
from thinc.api import Model

from . import extensions  # noqa: F401 (a stored Doc has our attributes with no import)

if TYPE_CHECKING:
    from .amr.component import AMRParser
    from .coref.component import CoreferenceResolver
    from .coref.rule_component import RuleResolver
    from .coref.svm.component import MentionPairResolver
    from .mentions.component import MentionTagger
    from .mentions.rules import RuleMentions
    from .ner.component import EntityTagger
    from .parser.component import WordParser

Scorer = Callable[..., dict[str, Any]]
_Component = TypeVar("_Component")


@Language.factory(
    "koref_parser",
    assigns=["token.dep", "token.head"],
    default_config={
        "model": {
            "@architectures": "spacy_koref.BiaffineParser.v1",
            "tok2vec": {"@architectures": "spacy_koref.MorphemeEncoder.v1"},
        },
        "unit": "eojeol",
        "scorer": {"@scorers": "spacy_koref.AttachmentScorer.v1"},
    },
    default_score_weights={"dep_uas": 0.0, "dep_las": 1.0},
)
def make_parser(
    nlp: Language,
    name: str,
    model: Model,
    unit: Literal["eojeol", "word", "token"],
    scorer: Scorer | None,
) -> "WordParser":
    """A dependency parser over words.

    model: `BiaffineParser` or `PointerParser`.
    unit: what is linked: an "eojeol"; a "word", with punctuation apart as in UD; or every "token".
    scorer: scores the component in `nlp.evaluate`, or None for no scores.
    """
    from .parser.component import WordParser

    parser = WordParser(nlp.vocab, model, name, scorer)
    parser.cfg["unit"] = unit
    return _joined(nlp, parser)


@Language.factory(
    "koref_ner",
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
    default_config={
        "model": {
            "@architectures": "spacy_koref.LSTMCRF.v1",
            "tok2vec": {"@architectures": "spacy_koref.MorphemeEncoder.v1"},
        },
        "scorer": {"@scorers": "spacy_koref.EntityScorer.v1"},
        "rules": None,
    },
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_ner(
    nlp: Language,
    name: str,
    model: Model,
    scorer: Scorer | None,
    rules: Callable[..., Any] | None = None,
) -> "EntityTagger":
    """An entity tagger, which keeps the entities that a Doc already has.

    model: `LSTMCRF` or `StackLSTM`.
    scorer: scores the component in `nlp.evaluate`, or None for no scores.
    rules: correct what the model finds, as `KoreanEntityRules` do. They play no part in training.
    """
    from .ner.component import EntityTagger

    return _joined(nlp, EntityTagger(nlp.vocab, model, name, scorer, rules=rules))


@Language.factory(
    "koref_mentions",
    assigns=["doc.spans"],
    default_config={
        "model": {
            "@architectures": "spacy_koref.BracketTagger.v1",
            "tok2vec": {"@architectures": "spacy_koref.MorphemeEncoder.v1"},
        },
        "scopes": None,
        "scorer": {"@scorers": "spacy_koref.MentionScorer.v1"},
    },
    default_score_weights={"mentions_f": 1.0, "mentions_p": 0.0, "mentions_r": 0.0},
)
def make_mentions(
    nlp: Language, name: str, model: Model, scopes: Sequence[str] | None, scorer: Scorer | None
) -> "MentionTagger":
    """A tagger of nested mentions, which writes `doc.spans["mentions"]`.

    model: `BracketTagger` or `HeadTagger`.
    scopes: the training corpora's scopes whose mentions are written, or None for all.
    scorer: scores the component in `nlp.evaluate`, or None for no scores.
    """
    from .mentions.component import MentionTagger
    from .mentions.heads import BY_HEAD, HeadTagger

    tagger = HeadTagger if model.attrs.get(BY_HEAD) else MentionTagger
    return _joined(nlp, tagger(nlp.vocab, model, name, scorer, scopes=scopes))


@Language.factory(
    "koref_rule_mentions",
    requires=["token.tag", "token.dep", "token.head"],
    assigns=["doc.spans"],
    default_config={"scorer": {"@scorers": "spacy_koref.MentionScorer.v1", "match": "head"}},
    default_score_weights={"mentions_f": 0.0, "mentions_p": 0.0, "mentions_r": 0.0},
)
def make_rule_mentions(nlp: Language, name: str, scorer: Scorer | None) -> "RuleMentions":
    """Korean mentions by rule, from the parse and the entities. It needs no training.

    scorer: scores the component in `nlp.evaluate`, or None for no scores.
    """
    from .mentions.rules import RuleMentions

    return _joined(nlp, RuleMentions(name, scorer))


@Language.factory(
    "koref_coref",
    assigns=["doc.spans"],
    default_config={
        "model": {
            "@architectures": "spacy_koref.AntecedentRanker.v1",
            "tok2vec": {"@architectures": "spacy_koref.MorphemeEncoder.v1"},
        },
        "candidates": ["mentions", "entities", "phrases"],
        "mentions_key": "mentions",
        "filter_mentions": True,
        "threshold": 0.3,
        "singletons": False,
        "features": None,
        "scorer": {"@scorers": "spacy_koref.CorefScorer.v1", "match": "head"},
    },
    default_score_weights={"coref_conll_f": 1.0, "coref_per_scope": None},
)
def make_coref(
    nlp: Language,
    name: str,
    model: Model,
    candidates: Sequence[Literal["mentions", "entities", "phrases"]],
    mentions_key: str,
    filter_mentions: bool,
    threshold: float,
    singletons: bool,
    scorer: Scorer | None,
    features: Callable[..., Any] | None = None,
) -> "CoreferenceResolver":
    """A neural resolver, which writes chains to `doc.spans["coref_clusters_1"]`, `_2` and so on.

    model: `AntecedentRanker`, `MentionPointer` or `JointResolver`. The last also finds dropped
        subjects and the speakers of quotations, and has Korean features of its own.
    candidates: where candidates come from: the "mentions" in `doc.spans[mentions_key]`, the
        "entities", and the noun "phrases" of the parse.
    mentions_key: the span group to read mentions from.
    filter_mentions: whether the model may decide that a candidate is no mention.
    threshold: the least probability of a link. Raise it for fewer and surer links.
    singletons: whether a mention that corefers with nothing gets a chain.
    scorer: scores the component in `nlp.evaluate`, or None for no scores.
    features: gathers candidates and their cues, as `coref.features.protocol.Features` lays down.
        None is `EnglishFeatures` in an English pipeline, and `KoreanFeatures` in any other.
    """
    from .coref.component import CoreferenceResolver
    from .coref.joint.component import JointResolver

    resolver = (JointResolver if model.attrs.get("is_joint") else CoreferenceResolver)(
        nlp.vocab,
        model,
        name,
        scorer,
        candidates=candidates,
        mentions_key=mentions_key,
        filter_mentions=filter_mentions,
        threshold=threshold,
        singletons=singletons,
        features=features,
    )
    return _joined(nlp, resolver)


@Language.factory(
    "koref_rule_coref",
    requires=["doc.ents", "token.dep"],
    assigns=["doc.spans"],
    default_score_weights={"coref_conll_f": 1.0},
)
def make_rule_coref(nlp: Language, name: str) -> "RuleResolver":
    """Korean coreference by the ranker's rules alone. It needs no training, and has no settings."""
    from .coref.rule_component import RuleResolver

    return _joined(nlp, RuleResolver(name))


@Language.factory(
    "koref_mention_pair",
    requires=["doc.spans", "token.dep"],
    assigns=["doc.spans"],
    default_config={
        "mentions_key": "mentions",
        "threshold": 0.5,
        "window": 40,
        "singletons": False,
        "scorer": {"@scorers": "spacy_koref.CorefScorer.v1", "match": "head"},
    },
    default_score_weights={"coref_conll_f": 1.0, "coref_per_scope": None},
)
def make_mention_pair(
    nlp: Language,
    name: str,
    mentions_key: str,
    threshold: float,
    window: int,
    singletons: bool,
    scorer: Scorer | None,
) -> "MentionPairResolver":
    """A Korean resolver that judges pairs of mentions with an SVM.

    mentions_key: the span group to read mentions from.
    threshold: a pair is linked if its probability is above this.
    window: how many mentions back each one is compared. A few that share its head or name are
        compared at any distance.
    singletons: whether a mention that corefers with nothing gets a chain.
    scorer: scores the component in `nlp.evaluate`, or None for no scores.
    """
    from .coref.svm.component import MentionPairResolver

    resolver = MentionPairResolver(
        name,
        scorer,
        mentions_key=mentions_key,
        threshold=threshold,
        window=window,
        singletons=singletons,
    )
    return _joined(nlp, resolver)


@Language.factory(
    "koref_amr",
    assigns=["span._.amr", "span._.amr_graph", "span._.amr_alignments", "doc._.amr_graph"],
    default_config={
        "model": {
            "@architectures": "spacy_koref.AnchoredAMR.v1",
            "tok2vec": {"@architectures": "spacy_koref.MorphemeEncoder.v1"},
        },
        "scorer": {"@scorers": "spacy_koref.SmatchScorer.v1"},
    },
    default_score_weights={"smatch_f": 1.0, "smatch_p": 0.0, "smatch_r": 0.0},
)
def make_amr(nlp: Language, name: str, model: Model, scorer: Scorer | None) -> "AMRParser":
    """An AMR parser, which gives each sentence a graph.

    model: `AnchoredAMR`, `IterativeAMR` or `STOG`.
    scorer: scores the component in `nlp.evaluate`, or None for no scores.
    """
    from .amr.component import AMRParser
    from .amr.network import LEARNER

    if LEARNER not in model.attrs:
        raise ValueError(f"The component '{name}' needs an AMR architecture, not '{model.name}'.")
    return _joined(nlp, AMRParser(nlp.vocab, model, name, scorer))


def _joined(nlp: Language, component: _Component) -> _Component:
    from .glue.language import join_pipeline

    join_pipeline(nlp, component)
    return component
