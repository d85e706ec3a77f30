"""What to call an entity in a sentence that has to stand alone."""

import re
from typing import NamedTuple

from spacy.tokens import Span

from ..reference.descriptions import describe, with_conjuncts
from ..reference.lexicon import DEMONSTRATIVES, NON_REFERRING_NOUNS
from ..reference.names import split_korean_name
from ..reference.pronouns import is_conjunction, is_particle
from ..tokens.normalize import normalize
from .lexicon import HONORIFICS, is_address, may_be_title

_ASIDE = re.compile(r"(?<=\S)[(（][^()（）]*[)）](?<!\(주\))")
_REPORTED = re.compile(r"(\w+(?=\(\d)|\b\w모)(?:\(\d[^()]*\))? ?(\w+)$")
_MARKS = frozenset(["''", '""', "‘’", "“”", "「」", "『』", "《》", "〈〉", "<>"])
_TELL_NOTHING = NON_REFERRING_NOUNS | {"당사", "동사", "귀사", "폐사"}
_BULLETS = frozenset("▲▶■◆※")
_LONGEST_GROUP = 30
_FORMER = ("전", "前")


class Naming(NamedTuple):
    """name: the proper name alone, or "" if there is none.
    full: what replaces a pronoun: 김민준 대표, ‘물의 이름’, 경찰.
    plural: what replaces a plural pronoun.
    """

    name: str
    full: str
    plural: str
    is_person: bool = False


def plain(span: Span) -> str:
    """With single spaces, and without asides in parentheses."""
    pieces = (" " if t.is_space else "".join(t.text.splitlines()) + t.whitespace_ for t in span)
    return " ".join(_ASIDE.sub("", normalize("".join(pieces))).split())


def find_naming(main: Span, name: Span | None) -> Naming | None:
    """From an entity's main mention and the name in it. None if its words would tell nothing."""
    if _is_group(main) and not (name is not None and _is_group(name)):
        return _of_group(main)
    naming = _without_name(main) if name is None else _with_name(main, _whole_name(main, name))
    is_cut = naming is not None and naming.full.count("(") != naming.full.count(")")
    return None if is_cut else naming


def as_reported(mention: Span) -> Naming | None:
    """A person as the news introduces one, which resolvers often take for no name: 박모(32)씨."""
    found = _REPORTED.search(normalize(mention.text))
    if found is None or not is_address(found[2]) or not ("(" in found[0] or found[2] in HONORIFICS):
        return None
    full = titled(found[1], found[2])
    return Naming(found[1] if len(found[1]) > 1 else "", full, full, is_person=True)


def _of_group(main: Span) -> Naming | None:
    description = describe(main)
    words = plain(with_conjuncts(main, description.span) if description else main)
    return Naming("", words, words) if len(words) <= _LONGEST_GROUP else None


def _without_name(main: Span) -> Naming | None:
    if reported := as_reported(main):
        return reported
    description = describe(main)
    if description is None or _is_count(description.span):
        return None
    if description.name_length > 2 and description.span[-1].ent_type_ == "PS":
        return _with_name(description.span, description.span)
    words = plain(description.span)
    if not words or words.split()[0] in DEMONSTRATIVES or words in _TELL_NOTHING:
        return None
    return Naming("", words, plain(with_conjuncts(main, description.span)))


def _is_group(mention: Span) -> bool:
    """민준과 서연 are not called by either's name. 톰과 제리 may be one name."""
    return any(is_conjunction(token) and not token.ent_type_ for token in mention[1:-1])


def _is_count(phrase: Span) -> bool:
    """5명, 한 분."""
    return len(phrase) > 1 and phrase[-1].tag_ == "NNB" and phrase[-2].tag_ in ("SN", "NR", "MM")


def titled(name: str, title: str) -> str:
    """김민준 씨, but A씨."""
    is_joined = len(name) == 1 and title in HONORIFICS
    return name + title if is_joined else f"{name} {title}"


def _whole_name(main: Span, name: Span) -> Span:
    """A resolver may start a name late, inside a word or an entity, or early, as in a headline."""
    doc = main.doc
    breaks = (t.i + 1 for t in name[:-1] if t.tag_ == "SE" or t.text in _BULLETS)
    start = max(breaks, default=name.start)
    while start:
        before = doc[start - 1]
        is_in_word = not before.whitespace_ and before.text.isalnum() and not is_particle(before)
        is_in_name = doc[start].ent_iob_ == "I" and before.pos_ == "PROPN" and start > main.start
        if not (is_in_word or is_in_name):
            break
        start -= 1
    return doc[start : name.end]


def _with_name(main: Span, span: Span) -> Naming:
    doc, name, whole = main.doc, plain(span), plain(main.doc[span.start : main.end])
    is_person = span[-1].ent_type_ == "PS" and not _is_group(span)
    if span.start > 0 and span.end < len(doc):
        opening, closing = doc[span.start - 1].text, doc[span.end].text
        if opening + closing in _MARKS and main.end <= span.end + 1:
            return Naming(name, opening + name + closing, opening + name + closing)
    if len(name) > 1 and name[-1] in "씨군양" and (name[-1] == "씨" or name[:-1].isascii()):
        name = name[:-1].rstrip()
    rest = whole.removeprefix(name).split() if whole.startswith(name) else []
    is_person |= bool(rest) and (is_address(rest[-1]) or bool(split_korean_name(name)))
    is_apart = whole.startswith(f"{name} ") or rest[:1] == [whole[len(name) :]]
    if rest and is_person and is_apart and may_be_title(rest[-1]):
        # The employer goes: 김민준 전 한빛전자 대표 is 김민준 전 대표.
        title = " ".join([*(word for word in rest[:-1] if word in _FORMER), rest[-1]])
        full = titled(name, title)
        # A surname is no name: 김 대표 can replace 그, but nothing replaces 김 대표.
        return Naming(name if len(name) > 1 or name.isascii() else "", full, full, is_person=True)
    if rest and rest != ["이"]:  # the name is only a part: U-23 대표팀
        return Naming(whole, whole, whole)
    return Naming(name, whole, whole, is_person)
