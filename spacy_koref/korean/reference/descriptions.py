"""The part of a mention that can stand for its entity: a name, or a noun phrase with no clause."""

from dataclasses import dataclass

from spacy.tokens import Doc, Span, Token

from ..tokens.foreign import is_korean
from ..tokens.normalize import normalize
from ..tokens.tags import NOMINAL_TAGS
from .lexicon import TITLES
from .pronouns import find_pronoun, is_conjunction, is_particle

_NOT_NAMES = frozenset({"", "DT", "TI", "QT", "DATE", "TIME", "CARDINAL", "QUANTITY"})
_PEOPLE = frozenset({"PS", "PER", "PERSON"})
_INSIDE_NOUN = NOMINAL_TAGS | {"XPN", "XR", "MM", "SO", "SW", "Z_SIOT"}
# These introduce an entity, so repeating them would introduce another.
_INDEFINITE = frozenset({"한", "어떤", "어느", "웬"})


@dataclass(frozen=True)
class Description:
    span: Span
    name_length: int  # letters in the name, its title apart; 0 if this is no name


def describe(mention: Span) -> Description | None:
    """None for a pronoun, and for a mention with no noun that can stand alone (내가 산 것)."""
    if not len(mention) or find_pronoun(mention):
        return None
    if not mention[0].tag_ or not is_korean(mention):
        return _describe_whole(mention)
    doc, first = mention.doc, mention.start
    end = _end_of_head(mention)
    if doc[end - 1].tag_ == "SSC":  # a title in quotes is a name, whatever it is made of
        start = _opening_bracket(doc, first, end)
        return Description(doc[start:end], _letters(doc[start:end]))
    start = _start_of_phrase(doc, first, end)
    if not any(_stands_alone(token) for token in doc[start:end]) and not _is_counted(
        doc[start:end]
    ):
        return None
    if end < len(doc) and doc[end].tag_ == "XSN" and doc[end].lemma_ == "들":
        end += 1
    phrase = doc[start:end]
    return _find_name(phrase) or Description(phrase, 0)


def with_conjuncts(mention: Span, base: Span) -> Span:
    """What a plural refers to. Cutting a clause from 키 큰 민준과 키 작은 서연 would lose 민준."""
    doc, is_plural = mention.doc, base[-1].lemma_ == "들"
    loses_conjunct = any(
        token.tag_ == "JC" or (is_conjunction(token) and not is_plural)
        for token in doc[mention.start : base.start]
    )
    return doc[mention.start : base.end] if loses_conjunct else base


def without_title(name: Span) -> Span | None:
    """김민준 of 김민준 한빛전자 대표. A surname alone, as in 김 대표, is no name."""
    people = [token.i for token in name if token.ent_type_ in _PEOPLE]
    end = people[-1] + 1 if people and _is_title(name[-1]) else name.end
    while end - 1 > name.start and _is_title(name.doc[end - 1]):
        end -= 1
    bare = name.doc[name.start : end]
    return bare if _letters(bare) > 1 or end == name.end else None


def is_predicate(mention: Span) -> bool:
    """Whether the copula follows, as in 저는 김민준입니다."""
    return mention.end < len(mention.doc) and mention.doc[mention.end].tag_.startswith("VCP")


def _describe_whole(mention: Span) -> Description | None:
    """Without Sejong tags there is only the entity type and the universal part of speech."""
    if all(token.pos_ == "PRON" for token in mention):
        return None
    return Description(mention, _letters(mention) if all(map(_is_name, mention)) else 0)


def _end_of_head(mention: Span) -> int:
    """Leave out particles, punctuation and asides: 김민준(1980년~)은."""
    doc, first, end = mention.doc, mention.start, mention.end
    while end - 1 > first:
        last = doc[end - 1]
        if last.tag_ == "SSC":
            opening = _opening_bracket(doc, first, end)
            if doc[opening].tag_ != "SSO":
                end -= 1
            elif opening > first and doc[opening].norm_ in ("(", "[", "（"):
                end = opening
            else:
                break
        elif (is_particle(last) and not _is_named(last)) or last.pos_ in ("PUNCT", "SPACE"):
            end -= 1
        else:
            break
    return end


def _opening_bracket(doc: Doc, first: int, end: int) -> int:
    depth = 0
    for position in range(end - 1, first, -1):
        depth += {"SSC": 1, "SSO": -1}.get(doc[position].tag_, 0)
        if not depth:
            return position
    return first


def _start_of_phrase(doc: Doc, first: int, end: int) -> int:
    """Go back from the head over whole words of nouns, determiners, possessors and conjuncts."""
    start, is_list = end, False
    for position in range(end - 1, first - 1, -1):
        token = doc[position]
        is_list |= is_conjunction(token)
        if token.tag_.startswith("NP") and not _is_named(token):
            # 그의 동생 becomes 동생, so that no new pronoun enters the text; 나와 동생 stays.
            if not (position == end - 1 or is_conjunction(token.nbor())):
                break
        elif not (_is_inside(token) or is_conjunction(token) or (is_list and token.tag_ == "SP")):
            break
        opens_word = position == first or doc[position - 1].whitespace_
        is_cut_off = start == end and not opens_word and not _is_inside(doc[position - 1])
        if (opens_word or is_cut_off or doc[position - 1].is_space) and not is_conjunction(token):
            start = position
    # A bound noun belongs to the clause before it: 졸업한 지 3년, 공부하던 중 친구.
    while first < start < end - 1 and doc[start].tag_ == "NNB":
        start += 1
        while start < end - 1 and is_particle(doc[start]):
            start += 1
    if start < end - 1 and doc[start].tag_ == "MM" and doc[start].lemma_ in _INDEFINITE:
        start += doc[start + 1].tag_ != "NNB"  # 한 명 counts
    return start


def _find_name(phrase: Span) -> Description | None:
    """The name that a phrase ends in, with the titles that follow it."""
    doc, end = phrase.doc, phrase.end
    if any(is_conjunction(token) and not _is_named(token) for token in phrase):
        is_names = all(_is_name(t) or is_conjunction(t) or t.is_punct for t in phrase)
        return Description(phrase, _letters(phrase)) if is_names else None
    while end - 1 > phrase.start and _is_title(doc[end - 1]):
        end -= 1
    has_title = end < phrase.end
    if has_title and (people := [t.i for t in doc[phrase.start : end] if t.ent_type_ in _PEOPLE]):
        end = people[-1] + 1  # the employer comes in between: 이재용 삼성전자 회장
    elif has_title and _is_named(doc[end - 1]):
        return None  # 미국 대통령
    if _is_named(doc[end - 1]):
        start = end - 1
        while start > phrase.start and doc[start].ent_iob_ == "I":
            start -= 1
    else:
        start = end
        while start > phrase.start and _is_name_word(word := _word_before(phrase, start)):
            start = word.start
    return Description(doc[start : phrase.end], _letters(doc[start:end])) if start < end else None


def _word_before(phrase: Span, end: int) -> Span:
    doc, start = phrase.doc, end - 1
    while start > phrase.start and not doc[start - 1].whitespace_:
        start -= 1
    return doc[start:end]


def _is_name_word(word: Span) -> bool:
    """Kiwi cuts unknown names in pieces (김민/준), so one piece makes a word a name."""
    return any(map(_is_name, word)) and not is_particle(word[-1]) and word[-1].lemma_ != "들"


def _is_inside(token: Token) -> bool:
    return token.tag_ in _INSIDE_NOUN or token.tag_ == "JKG" or _is_named(token)


def _is_named(token: Token) -> bool:
    return token.ent_type_ not in _NOT_NAMES


def _is_name(token: Token) -> bool:
    return _is_named(token) or token.pos_ == "PROPN" or (token.tag_ == "SL" and not token.is_lower)


def _is_title(token: Token) -> bool:
    return token.lemma_ in TITLES and not _is_named(token)


def _stands_alone(token: Token) -> bool:
    return _is_named(token) or token.tag_ in NOMINAL_TAGS - {"NNB", "XSN"}


def _is_counted(phrase: Span) -> bool:
    """두 명, or 그 분: a determiner supports a bound noun."""
    return [token.tag_ for token in phrase[:2]] == ["MM", "NNB"]


def _letters(span: Span) -> int:
    return sum(character.isalnum() for character in normalize(span.text))
