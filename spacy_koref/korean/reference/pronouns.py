"""Where a pronoun stands in the text, and how a noun takes its place."""

import re
import unicodedata
from dataclasses import dataclass

from spacy.tokens import Doc, Span, Token

from ..inflection import attach_particle
from ..tokens.foreign import is_korean
from ..tokens.normalize import normalize
from ..tokens.tags import first_tag
from .lexicon import (
    FIRST_PERSON_PLURAL,
    PLACE_PRONOUNS,
    REFLEXIVES,
    SECOND_PERSON_PLURAL,
    THIRD_PERSON_PLURAL,
)

_PLURALS = FIRST_PERSON_PLURAL | SECOND_PERSON_PLURAL | THIRD_PERSON_PLURAL
_INTERROGATIVES = {"누구", "무엇", "뭐", "무어", "어디", "언제", "아무", "아무개"}
# A name in a reflexive's place would point to somebody else: 민준은 민준의 집에 갔다.
_KEPT = REFLEXIVES | {"본인", "서로"} | _INTERROGATIVES
_DETERMINERS = ("그", "이", "저")
# Kiwi reads these now as one pronoun, now as a determiner and a noun.
_TWO_PIECES = re.compile("[그이저](?:곳|것|거|분|이|녀|놈|건|걸|게)")
_CONTRACTED = {"건": "는", "걸": "를", "게": "가"}
_GENITIVES = ("내", "네", "제", "니")
_FUSED = {"\u11ab": "는", "\u11af": "를", "\u11af로": "로", "\u11af더러": "더러"}
# 거기 needs no particle before these verbs, but a noun does.
_TAKE_A_PLACE = frozenset({"가", "오", "있", "없", "계시", "살", "앉", "서", "두", "놓", "들르"})


@dataclass(frozen=True)
class Pronoun:
    """The tokens from `start` to `end` are a pronoun and the particles on it."""

    start: int
    end: int
    particles: str  # spelled as they are after a noun
    tag: str  # of the first particle
    is_plural: bool
    is_replaceable: bool

    def replaced_by(self, noun: str) -> str:
        """The noun with the particles, in the form that it needs."""
        return noun + attach_particle(noun, self.particles, tag=self.tag)


def find_pronoun(mention: Span) -> Pronoun | None:
    """The pronoun that heads a mention, if one does. 민준과 그 has two heads, and so none."""
    doc, last = mention.doc, mention.end - 1
    if not is_korean(mention):
        return None
    while last > mention.start and (is_particle(doc[last]) or doc[last].tag_ == "XSN"):
        last -= 1
    head, start = doc[last], last
    word, _, fused = head.lemma_.partition("+")
    tag = head.tag_.partition("+")[2]
    if last > mention.start and _is_two_pieces(doc[last - 1], head):
        start, second = last - 1, normalize(head.text)
        word, fused, tag = doc[start].lemma_ + second, _CONTRACTED.get(second, ""), ""
    elif first_tag(head.tag_) != "NP" and word not in _KEPT and not _is_inflected_determiner(head):
        return None
    if start > mention.start and is_conjunction(doc[start - 1]):
        return None

    end, is_plural = last + 1, word in _PLURALS or word.endswith("들")
    while _is_attached(doc, end) and doc[end].lemma_ in ("들", "네") and doc[end].tag_ == "XSN":
        end, is_plural = end + 1, True
    is_replaceable = word not in _KEPT
    particles = _FUSED.get(fused) or unicodedata.normalize("NFC", fused.replace("+", ""))
    if not particles and _is_attached(doc, end):
        tag = doc[end].tag_
    while _is_attached(doc, end) and is_particle(doc[end]):
        particles, end = particles + normalize(doc[end].text), end + 1
    if particles:
        particles = _in_full(particles, word, tag)
    elif normalize(doc[start:end].text) in _DETERMINERS and _precedes_noun(doc, end):
        is_replaceable = False  # a determiner after all: 그 자신
    elif normalize(head.text) in _GENITIVES and _precedes_noun(doc, end):
        particles = "의"
    elif word in PLACE_PRONOUNS and end < len(doc) and _takes_a_place(doc[end]):
        particles = "에"
    return Pronoun(start, end, particles, tag, is_plural, is_replaceable)


def is_particle(token: Token) -> bool:
    """Particles, the copula and its endings: what hangs on a noun phrase."""
    return token.tag_.startswith(("J", "VCP", "E"))


def is_conjunction(token: Token) -> bool:
    # Kiwi often takes the 과 of "A and B" for that of "with A".
    joins = token.tag_ in ("JKB", "MAG", "MAJ") and token.lemma_ in ("와", "과", "및", "그리고")
    return joins or token.tag_ == "JC"


def _in_full(particles: str, pronoun: str, tag: str) -> str:
    """Undo the short forms that only pronouns take: 내게, 거기서, 그걸로."""
    if tag.startswith("JKB") and particles[0] in "게겐":
        return f"에{particles}"
    if pronoun in PLACE_PRONOUNS and particles[0] in "서선":
        return f"에{particles}"
    return particles[1:] if particles.startswith(("를로", "를더러")) else particles


def _is_attached(doc: Doc, position: int) -> bool:
    return position < len(doc) and not doc[position - 1].whitespace_


def _is_two_pieces(first: Token, second: Token) -> bool:
    text = normalize(first.text_with_ws + second.text)
    return first.tag_ == "MM" and bool(_TWO_PIECES.fullmatch(text))


def _is_inflected_determiner(token: Token) -> bool:
    """A determiner takes no particle, so this is a pronoun with the wrong tag."""
    if token.tag_ != "MM" or token.lemma_ not in _DETERMINERS:
        return False
    doc, following = token.doc, token.i + 1
    return _is_attached(doc, following) and (
        is_particle(doc[following]) or doc[following].lemma_ == "들"
    )


def _precedes_noun(doc: Doc, position: int) -> bool:
    """Whether a noun or one of its modifiers begins here."""
    starts = ("N", "MM", "XPN", "XR", "SL", "SH", "SN", "VA")
    return position < len(doc) and doc[position].tag_.startswith(starts)


def _takes_a_place(token: Token) -> bool:
    return token.tag_.startswith("V") and token.lemma_.partition("+")[0] in _TAKE_A_PLACE
