"""Where a dropped subject goes back into its sentence, and with which particle."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from spacy.tokens import Span, Token

from ..inflection import attach_particle
from ..tokens.normalize import normalize
from .lexicon import CLAUSE_ENDINGS, CONNECTIVE_PAIRS, CONNECTIVES, TIME_NOUNS

# What opens a line and is no part of its sentence: ○, 1), 가., [앵커], 기자:.
_LABEL = re.compile(
    r"""(?:\s*(?:[^\w\s"'“‘「『《〈<(\[㈜○]+|[ㅇo○](?=\s)|\(?(?:\d{1,2}|[가나다라마바사아])[.)](?=\s)
    |[①-⑳]|\[[^\]]*\]|\([^)]*\)(?=\s)|\w[\w ]{0,11}:(?=\s)))*\s*""",
    re.VERBOSE,
)
_REQUEST = re.compile(r"(?:세요|십시오|시오|[어아거너여해]라|[읍합갑봅]시다|자|바랍니다)\W*$")
_IN_PREDICATES = ("수", "적", "리")  # 갈 수는 없다
_REPORTS = re.compile(r"[다라냐자](?:고|며|면서)$")


class Slot(NamedTuple):
    """A subject goes before the token at `position`."""

    position: int
    particle: str

    def filled_by(self, noun: str) -> str:
        return noun + attach_particle(noun, self.particle)


def find_slot(
    sentence: Span, predicates: Sequence[Span], others: Sequence[Span], is_set_off: np.ndarray
) -> Slot | None:
    """The place for the subject of `predicates`, or None if the sentence has no room for one.

    others: the predicates that have another dropped subject.
    is_set_off: for each token of the Doc, whether it is in quotation marks or parentheses.
    """
    doc, first, last = sentence.doc, predicates[0], predicates[-1]
    start = _after_opening(sentence)
    if start is None or start > first.start or not _is_full_sentence(sentence):
        return None
    if start and is_set_off[start] and is_set_off[start - 1] and doc[start].tag_ != "SSO":
        return None  # it begins inside a quotation
    start = max([start, *_ends_of_clauses(doc[start : first.start], others, is_set_off)])
    if any(start <= other.start < first.start for other in others):
        return None
    before = list(_subjects(doc[start : first.start], is_set_off))
    among = _subjects(doc[first.end : max(first.end, last.start)], is_set_off)
    after = [
        particle for particle in among if _is_topic(particle) and not _is_in_report(particle, last)
    ]
    after += _subjects(doc[last.end : sentence.end], is_set_off)
    if after or any(other.start > last.start and not _is_reported(last) for other in others):
        # Only an early clause is this subject's, and a topic would claim the rest too.
        return None if before else Slot(start, "가")
    if any(
        (_is_topic(p) or _is_named_doer(p, last)) and not _is_in_report(p, first) for p in before
    ):
        return None
    return Slot(start, "는")


def reporting_verb(quotation: Span, sentence: Span) -> Span | None:
    """The sentence's last word, if it says that someone spoke the quotation: “…”고 말했다."""
    rest = sentence.doc[quotation.end : sentence.end]
    if not len(rest) or normalize(rest.text).split(" ")[0] not in ("고", "라고", "이라고", "며"):
        return None
    verbs = [token for token in rest[1:] if token.tag_.startswith(("VV", "XSV"))]
    return rest.doc[verbs[0].i : verbs[0].i + 1] if verbs else None


def _after_opening(sentence: Span) -> int | None:
    """The first token after a bullet, a label, an interjection or a connective."""
    label = _LABEL.match(sentence.text)
    reach = sentence.start_char + (label.end() if label else 0)
    tokens = [token for token in sentence if token.idx >= reach]
    if not tokens or tokens[0].tag_.startswith(("J", "E", "VCP", "VX")):
        return None
    doc = sentence.doc
    starts = [t.i for t in tokens if t is tokens[0] or _opens_word(t)]
    words = [doc[start:end] for start, end in zip(starts, [*starts[1:], sentence.end])]
    texts = [normalize(word.text).strip().rstrip(",") for word in words[:6]]
    if texts[0] in ("하고", "라고", "하며"):  # the rest of a report
        return None
    passed = 0
    while passed < len(texts) - 1:
        if "+".join(texts[passed : passed + 2]) in CONNECTIVE_PAIRS:
            passed += 2
        elif texts[passed] in CONNECTIVES or words[passed][0].tag_ in ("MAJ", "IC"):
            passed += 1
        else:
            break
    return starts[passed] if passed < len(starts) else None


def _opens_word(token: Token) -> bool:
    before = token.nbor(-1)
    return not token.is_space and bool(before.whitespace_ or before.is_space)


def _is_full_sentence(sentence: Span) -> bool:
    """Not a headline, an item of a list, or a request."""
    words = [token for token in sentence if token.pos_ not in ("PUNCT", "SPACE", "SYM")]
    if not words or _REQUEST.search(normalize(sentence.text)):
        return False
    has_stop = any(token.tag_ == "SF" for token in sentence.doc[words[-1].i : sentence.end])
    if not has_stop and sentence.start == 0:
        return False
    return words[-1].tag_.endswith("EF") or (has_stop and words[-1].tag_[-3:] != "ETM")


def _ends_of_clauses(span: Span, others: Sequence[Span], is_set_off: np.ndarray) -> Iterator[int]:
    """Where the next word begins after each joined clause that has a subject of its own."""
    doc = span.doc
    for token in span:
        ending = token.lemma_.rpartition("+")[2]
        if is_set_off[token.i] or not token.tag_.endswith("EC") or ending not in CLAUSE_ENDINGS:
            continue
        following = token.i + 1
        while following < span.end and not _opens_word(doc[following]):
            following += 1
        verb = token.head if token.dep_.islower() else token
        if doc[following].tag_.startswith("VX") or verb.head.i < span.end:
            continue
        clause = doc[max(verb.left_edge.i, span.start) : token.i + 1]
        has_other = any(clause.start <= other.start < clause.end for other in others)
        has_subject = _has_subject(verb) and any(True for _ in _subjects(clause, is_set_off))
        if not _is_reported(clause) and (has_other or has_subject):
            yield following


def _has_subject(verb: Token) -> bool:
    is_auxiliary = verb.tag_.startswith("VX")
    return any(
        child.dep_.endswith("SBJ") or (is_auxiliary and child.dep_ == "VP" and _has_subject(child))
        for child in verb.lefts
    )


def _subjects(span: Span, is_set_off: np.ndarray) -> Iterator[Token]:
    """The particles that mark a subject or a topic."""
    for token in span:
        if not token.i or is_set_off[token.i] or token.nbor(-1).lemma_ in _IN_PREDICATES:
            continue
        if token.tag_.endswith("JKS") or _is_topic(token):
            yield token


def _is_topic(particle: Token) -> bool:
    """은 or 는 on a bare noun. 부산에서는 and 올해는 only set the scene."""
    if not particle.tag_.endswith("JX") or particle.lemma_[-1:] not in ("은", "는", "ᆫ"):
        return False
    noun = particle if "+" in particle.tag_ else particle.nbor(-1)
    is_time = noun.lemma_ in TIME_NOUNS or noun.ent_type_ in ("DT", "TI")
    return noun.tag_.startswith(("N", "XSN", "S")) and "JKB" not in noun.tag_ and not is_time


def _is_named_doer(particle: Token, predicate: Span) -> bool:
    """Whether the parse has a person as the subject of this predicate, or of a later one."""
    noun = particle.head
    return noun.ent_type_ == "PS" and noun.head.i >= predicate.start


def _is_reported(clause: Span) -> bool:
    return bool(_REPORTS.search(normalize(clause.text)))


def _is_in_report(topic: Token, predicate: Span) -> bool:
    """Whether the topic belongs to what is said: 원인은 조사 중이라고 밝혔다."""
    between = normalize(topic.doc[topic.i : predicate.start].text)
    return any(_REPORTS.search(word) for word in between.split())
