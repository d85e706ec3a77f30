"""How a name takes the place of a pronoun, a short form or a description."""

from typing import Literal, NamedTuple

from spacy.tokens import Doc, Span, Token

from ..inflection import attach_particle
from ..reference import lexicon
from ..reference.descriptions import is_predicate
from ..reference.names import short_names, split_korean_name, surname
from ..reference.pronouns import Pronoun, find_pronoun, is_particle
from ..tokens.normalize import normalize
from .lexicon import (
    KIND_NOUNS,
    LIKENESSES,
    POINTERS,
    ROLE_NOUNS,
    THING_NOUNS,
    is_address,
    may_be_title,
)
from .naming import Naming, plain, titled

Kind = Literal["pronoun", "short_form", "description", "subject"]

_PLURAL_SPEAKERS = lexicon.FIRST_PERSON_PLURAL | lexicon.SECOND_PERSON_PLURAL
# These mostly stand for a clause: 이를 위해, 그것은 사실이다.
_VAGUE = frozenset({"이", "이것", "그것", "저것", "이거", "그거", "저거"})
_CALLED = ("이라는", "라는")
# With no particle these are adverbs, and a noun in their place would need one.
_ADVERBS = frozenset({"여기", "거기", "저기"})
_LONGEST_ASIDE = 40


class Edit(NamedTuple):
    """The tokens from `start` to `end` become `text`. A name in brackets would follow `head`."""

    kind: Kind
    start: int
    end: int
    text: str
    head: int
    name: str


def person_of(mention: Span) -> int:
    """1 for 나, 2 for 너, and 3 for any other mention."""
    pronoun = find_pronoun(mention)
    word = "" if pronoun is None else _word(mention.doc, pronoun)
    return 1 if word in lexicon.FIRST_PERSON else 2 if word in lexicon.SECOND_PERSON else 3


def is_reflexive(mention: Span) -> bool:
    """자신 points to its sentence's subject, and so cannot stand in for one that is dropped."""
    pronoun = find_pronoun(mention)
    is_subject = pronoun is not None and pronoun.particles in ("이", "가", "은", "는", "도")
    return pronoun is not None and not pronoun.is_replaceable and not is_subject


def name_mention(mention: Span, naming: Naming) -> Edit | None:
    """None where the mention is best left as it is."""
    if (pronoun := find_pronoun(mention)) is not None:
        return _name_pronoun(mention.doc, pronoun, naming)
    doc, end = mention.doc, mention.end
    while end - 1 > mention.start and is_particle(doc[end - 1]):
        end -= 1
    phrase = doc[mention.start : end]
    if not naming.name or not _is_whole_words(phrase) or _is_called(phrase):
        return None
    return _name_person(phrase, naming) or _name_phrase(phrase, naming)


def _word(doc: Doc, pronoun: Pronoun) -> str:
    first = doc[pronoun.start]
    if first.tag_ == "MM" and pronoun.end > first.i + 1 and not is_particle(first.nbor()):
        return first.lemma_ + first.nbor().lemma_.partition("+")[0]
    return first.lemma_.partition("+")[0]


def _name_pronoun(doc: Doc, pronoun: Pronoun, naming: Naming) -> Edit | None:
    word, is_plural = _word(doc, pronoun), pronoun.is_plural
    if not pronoun.is_replaceable or word in _PLURAL_SPEAKERS:
        return None
    if word in _VAGUE and not is_plural and (word == "이" or not naming.name):
        return None
    if word in _ADVERBS and not pronoun.particles:
        return None
    # 이들 기업 is a determiner and its noun, and 그들 are more than one person.
    if is_plural and (not pronoun.particles or naming.is_person):
        return None
    head = pronoun.end
    while head - 1 > pronoun.start and is_particle(doc[head - 1]):
        head -= 1
    words = naming.plural if is_plural else naming.full
    return Edit("pronoun", pronoun.start, pronoun.end, pronoun.replaced_by(words), head, words)


def _name_person(phrase: Span, naming: Naming) -> Edit | None:
    """김 대표, 김씨, 민준이 or 오바마: a part of a person's name, and perhaps a title."""
    if not naming.is_person:
        return None
    name = tuple(naming.name.split())
    parts = {surname(name), *short_names(name), naming.name.removesuffix("모")} - {naming.name}
    words = _words(phrase)
    run = [word for word in words if plain(word) in name]
    if len(run) > 1:  # a middle name is left out
        return _replace("short_form", phrase.doc[run[0].start : run[-1].end], naming.name, phrase)
    has_title = len(words) > 1 and may_be_title(plain(words[-1]))
    for word in words:
        text, is_last = plain(word), word is words[-1]
        for part in sorted(parts, key=len, reverse=True):
            title = text.removeprefix(part)
            if title == text:
                continue
            if title in ("", "이") and (len(part) > 1 or len(name) > 1 or has_title):
                return _replace("short_form", word, naming.name, phrase)
            if is_last and is_address(title):
                aside = normalize(word.text).removeprefix(part).removesuffix(title)
                full = naming.name + aside + title if aside else titled(naming.name, title)
                return _replace("short_form", word, full, phrase, naming.name)
    return None


def _name_phrase(phrase: Span, naming: Naming) -> Edit | None:
    doc, words = phrase.doc, _words(phrase)
    if phrase.start and _is_pointer(doc[phrase.start - 1]) and not _is_pointer(phrase[0]):
        words.insert(0, doc[phrase.start - 1 : phrase.start])
        phrase = doc[phrase.start - 1 : phrase.end]
    text, head = plain(phrase), plain(words[-1])
    if is_predicate(phrase) or head.endswith("들") or _ends_longer_name(phrase, naming):
        return None
    # The entity types are too often wrong to go by alone.
    has_persons_name = " " in naming.full or split_korean_name(naming.name) is not None
    if naming.is_person and has_persons_name and head in THING_NOUNS:
        return None
    if len(words) > 1 and plain(words[0]) in POINTERS:
        if head in ROLE_NOUNS and not naming.is_person and head not in KIND_NOUNS:
            return _appose(phrase, words[1:], naming)
        return _replace("description", phrase, naming.full, phrase)
    if naming.is_person and is_address(head):
        if len(words) > 1 or head in naming.name:  # 사서 선생님; or another's name, 박 교수
            return None
        return _replace("description", phrase, titled(naming.name, head), phrase, naming.name)
    is_modified = len(words) > 1 or (phrase.start and _modifies(doc, phrase.start - 1))
    if head in KIND_NOUNS and not is_modified:
        return _replace("description", phrase, naming.full, phrase)
    if not (naming.is_person or _is_own_place(phrase, naming)) and _abbreviates(text, naming.name):
        return _replace("short_form", phrase, naming.full, phrase)
    is_common = not any(token.ent_type_ or token.pos_ == "PROPN" for token in phrase)
    is_common = is_common and plain(words[0]) not in LIKENESSES
    is_known = head in ROLE_NOUNS or head in KIND_NOUNS
    if is_common and is_known and _particles(phrase) and not naming.name.endswith(head):
        return _appose(phrase, words, naming)
    return None


def _ends_longer_name(phrase: Span, naming: Naming) -> bool:
    """Whether the word before belongs with the phrase, as 추 does with 학예사."""
    if not phrase.start:
        return False
    if phrase.doc[max(phrase.start - 3, 0) : phrase.start].text.endswith(("(주)", "㈜")):
        return True
    before = phrase.doc[phrase.start - 1]
    is_name = before.ent_type_ == "PS" or before.lemma_ in naming.name
    return before.tag_.startswith("NN") and is_name


def _is_own_place(phrase: Span, naming: Naming) -> bool:
    """A place among a name's words is no short form of it: 경남 통영, 웨일스 국회."""
    is_among = " " in naming.name and f" {plain(phrase)}" in f" {naming.name}"
    return phrase[-1].ent_type_ == "LC" and is_among


def _abbreviates(text: str, name: str) -> bool:
    """산업부, 돌핀스, EU or 美."""
    short, full = "".join(text.split()), "".join(name.split())
    is_initials = short.isascii() and short.isalpha() and short.isupper() and not full.isascii()
    is_hanja = len(short) == 1 and "\u4e00" <= short <= "\u9fff"
    letters = iter(full)
    is_part = len(short) > 1 and all(letter in letters for letter in short)
    return short != full and (is_initials or is_hanja or is_part)


def _appose(phrase: Span, kept: list[Span], naming: Naming) -> Edit:
    """The name follows a noun that tells something of its own: 피고인 김민준, 그의 회사 누리셀."""
    words = normalize(phrase.doc[kept[0].start : phrase.end].text)
    return _replace("description", phrase, f"{words} {naming.full}", phrase, naming.full)


def _replace(kind: Kind, old: Span, new: str, phrase: Span, name: str = "") -> Edit:
    """Particles that follow agree with the new words, even across an aside: 이 회사(서울)는."""
    doc, name = old.doc, name or new
    if old.end < phrase.end or not (particles := _particles(old)):
        return Edit(kind, old.start, old.end, new, phrase.end, name)
    ending = attach_particle(new, normalize(particles.text), tag=particles[0].tag_)
    text = new + normalize(doc[old.end : particles.start].text) + ending
    return Edit(kind, old.start, particles.end, text, phrase.end, name)


def _particles(phrase: Span) -> Span:
    doc, start = phrase.doc, phrase.end
    if _is_attached(doc, start) and doc[start].norm_ == "(":
        aside = doc[start : start + _LONGEST_ASIDE]
        start = next((token.i + 1 for token in aside if token.norm_ == ")"), start)
    end = start
    while _is_attached(doc, end) and is_particle(doc[end]):
        end += 1
    return doc[start:end]


def _words(phrase: Span) -> list[Span]:
    doc = phrase.doc
    tokens = [token.i for token in phrase if not token.is_space]
    starts = [i for i in tokens if i == phrase.start or not _is_attached(doc, i)]
    ends = [i + 1 for i in tokens if i + 1 == phrase.end or not _is_attached(doc, i + 1)]
    return [doc[start:end] for start, end in zip(starts, ends)]


def _is_attached(doc: Doc, position: int) -> bool:
    if not 0 < position < len(doc):
        return False
    before = doc[position - 1]
    return not (before.whitespace_ or before.is_space or doc[position].is_space)


def _is_whole_words(phrase: Span) -> bool:
    """Not 한 of 한미, nor 대회 of 대회장."""
    doc, start, end = phrase.doc, phrase.start, phrase.end
    is_cut_before = _is_attached(doc, start) and doc[start - 1].text[-1] not in ',·.…"“'
    is_cut_after = _is_attached(doc, end) and not (is_particle(doc[end]) or doc[end].is_punct)
    return not (is_cut_before or is_cut_after or phrase[0].is_space or phrase[-1].is_space)


def _is_pointer(token: Token) -> bool:
    return token.tag_ in ("MM", "NP") and token.lemma_ in POINTERS and bool(token.whitespace_)


def _is_called(phrase: Span) -> bool:
    """민준아, or 솔내면이라는 이름, where the words themselves matter."""
    after = phrase.doc[phrase.end : phrase.end + 2]
    return any(token.tag_ == "JKV" for token in after[:1]) or after.text.startswith(_CALLED)


def _modifies(doc: Doc, position: int) -> bool:
    return doc[position].tag_.endswith(("ETM", "JKG", "MM"))
