"""A Doc's text with its pronouns replaced by what they refer to."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc, Span

from ..annotation import cluster_keys
from ..annotation.references import NAMES_KEY
from ..korean.reference.descriptions import describe, is_predicate, with_conjuncts
from ..korean.reference.pronouns import Pronoun, find_pronoun
from ..words import sentence_starts
from .main_mention import plain_words
from .views import Cluster, coref_clusters

# A wrong name is worse than none, so a pronoun that is less sure than this stays.
_LEAST_CONFIDENCE = 0.65
_TOKEN_ATTRIBUTES = ["ORTH", "SPACY", "LEMMA", "TAG", "POS", "ENT_TYPE", "ENT_IOB", "SENT_START"]


@dataclass(frozen=True)
class Replacement:
    """`doc.text[start_char:end_char]`, a pronoun with its particles, becomes `text`.

    `text` is `resolved_text[resolved_start_char:resolved_end_char]`, and begins with the words
    of `antecedent`, which is the chain's main mention without its clauses.
    """

    mention: Span
    antecedent: Span
    text: str
    start_char: int
    end_char: int
    resolved_start_char: int
    resolved_end_char: int


class _Resolved:
    """A Doc's result, and all that it depends on. It holds no Span, which would pin the Doc."""

    def __init__(self, doc: Doc) -> None:
        original, pieces, reached = doc.text, [], 0
        self.replacements = []
        for each in _find_replacements(doc):
            pieces += [original[reached : each.start_char], each.text]
            reached = each.end_char
            old, new = (
                (each.start_char, each.end_char),
                (each.resolved_start_char, each.resolved_end_char),
            )
            spans = _packed(each.mention), _packed(each.antecedent)
            self.replacements.append((spans, (each.text, *old, *new)))
        self.text = "".join([*pieces, original[reached:]])
        self.tokens, self.chains = _tokens(doc), _chains(doc)

    def is_current(self, doc: Doc) -> bool:
        return self.tokens == _tokens(doc) and self.chains == _chains(doc)


# Kept beside the Doc, because whatever is kept on it has to be serialised with it.
_results: WeakKeyDictionary[Doc, _Resolved] = WeakKeyDictionary()


def resolved_text(doc: Doc) -> str:
    return _resolved(doc).text


def resolved_mentions(doc: Doc) -> list[Replacement]:
    """The replacements in order. They never overlap."""
    return [
        Replacement(_unpacked(doc, *mention), _unpacked(doc, *antecedent), *rest)
        for (mention, antecedent), rest in _resolved(doc).replacements
    ]


def _packed(span: Span) -> tuple[int, ...]:
    return span.start, span.end, span.label, span.kb_id, span.id


def _unpacked(doc: Doc, start: int, end: int, label: int, kb_id: int, span_id: int) -> Span:
    return Span(doc, start, end, label, kb_id=kb_id, span_id=span_id)


def _resolved(doc: Doc) -> _Resolved:
    result = _results.get(doc)
    if result is None or not result.is_current(doc):
        result = _results[doc] = _Resolved(doc)
    return result


def _tokens(doc: Doc) -> bytes:
    return bytes(doc.to_array([*_TOKEN_ATTRIBUTES]).tobytes())


def _chains(doc: Doc) -> object:
    """The groups as they would be saved, which is several times quicker than making Spans."""
    keys = [*cluster_keys(doc), *(key for key in doc.spans if key.startswith(NAMES_KEY))]
    try:
        return [(key, doc.spans[key].to_bytes()) for key in keys]
    except TypeError:  # a user's attribute that cannot be saved, so there is nothing to compare
        return object()


def _find_replacements(doc: Doc) -> list[Replacement]:
    sentences = np.cumsum(sentence_starts(doc))
    found = [each for chain in coref_clusters(doc) for each in _replaceable(chain, sentences)]
    # Where mentions of two chains have one pronoun as their head, the shorter has it.
    found.sort(key=lambda each: (each[0].start, len(each[1])))
    replacements: list[Replacement] = []
    reached = shift = 0
    for pronoun, mention, antecedent in found:
        if pronoun.start < reached:
            continue
        old = doc[pronoun.start : pronoun.end]
        text = pronoun.replaced_by(plain_words(antecedent))
        if not unicodedata.is_normalized("NFC", old.text):
            text = unicodedata.normalize("NFD", text)
        start = old.start_char + shift
        offsets = old.start_char, old.end_char, start, start + len(text)
        replacements.append(Replacement(mention, antecedent, text, *offsets))
        reached, shift = pronoun.end, start + len(text) - old.end_char
    return replacements


def _replaceable(cluster: Cluster, sentences: np.ndarray) -> Iterator[tuple[Pronoun, Span, Span]]:
    """Yield a chain's pronouns, each with its mention and the words to put in its place."""
    chain = sorted(filter(len, cluster), key=lambda mention: (mention.start, -mention.end))
    pronouns = [find_pronoun(mention) for mention in chain]
    if not any(pronouns) or not (description := describe(main := cluster.main)):
        return
    sureness = {
        (m.start, m.end): 1.0 if p is None else p for m, p in zip(cluster, cluster.confidences)
    }
    base, whole = description.span, with_conjuncts(main, description.span)
    nouns = [mention for mention, pronoun in zip(chain, pronouns) if not pronoun]
    starts = {noun.start for noun in nouns}
    # 저는 김민준입니다 would become 김민준은 김민준입니다.
    predicates = {
        sentences[noun.end - 1]: noun.start
        for noun in nouns
        if is_predicate(noun) and noun.text.endswith(base.text)
    }
    covered = 0
    for mention, pronoun in zip(chain, pronouns):
        if pronoun is None:
            covered = max(covered, mention.end)
        elif pronoun.is_replaceable and pronoun.start >= covered:
            is_apposed = pronoun.end in starts and pronoun.end == mention.end  # 나 김민준은
            is_defined = predicates.get(sentences[pronoun.start], -1) >= pronoun.end
            confidence = sureness[mention.start, mention.end] * sureness[main.start, main.end]
            if confidence >= _LEAST_CONFIDENCE and not (is_apposed or is_defined):
                yield pronoun, mention, whole if pronoun.is_plural else base
