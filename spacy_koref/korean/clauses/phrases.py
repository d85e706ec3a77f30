"""The tokens of the noun phrase that a word ends."""

from typing import NamedTuple

from spacy.tokens import Span

from ..reference.lexicon import TITLES
from ..tokens.morphemes import Morphemes
from .lexicon import CONTENT_NOUNS
from .roles import head_noun, is_adnominal
from .sentence import Sentence
from .words import Word

_CONJUNCTIONS = ("와", "랑", "이랑", "하고", "나", "이나")


class Phrase(NamedTuple):
    """Token ranges.

    core: without relative clauses, unless it means nothing without them.
    last_conjunct: where B starts in A와 B, or None if it is no list.
    """

    whole: tuple[int, int]
    core: tuple[int, int]
    head_end: int
    last_conjunct: int | None
    particle: str | None


def find_phrase(word: Word, sentence: Sentence, tokens: Morphemes) -> Phrase:
    frame = sentence.frame_of.get(word)
    is_clause = frame is not None and frame.complement is not word
    if frame and is_clause:
        first = core = min(map(_leftmost, frame.predicate.words), key=lambda each: each.number)
    else:
        modifiers = [each for each in word.dependents if not frame or _is_in_noun(each)]
        first = _leftmost(modifiers[0]) if modifiers else word
        while first is not word and first.stem[-1].tag == "MAJ":
            first = sentence.words[first.number + 1]
        core = _core(word, first, sentence)
    end = (word.stem if is_clause else word.noun)[-1].token + 1
    while tokens.tags[end - 1].startswith("J") and end - 1 > word.morphemes[0].token:
        end -= 1  # 셋뿐이다
    conjuncts = [each for each in sentence.words[core.number : word.number] if _is_conjunct(each)]
    return Phrase(
        _balanced(_first_token(first, tokens), end, tokens),
        _balanced(_first_token(core, tokens), end, tokens),
        end,
        conjuncts[-1].morphemes[-1].token + 1 if conjuncts else None,
        _particle(word, sentence, tokens),
    )


def pronoun_form(span: Span) -> str | None:
    """나 for 내 and 난, if the span is a pronoun alone."""
    is_pronoun = len(span) == 1 and span[0].tag_.startswith("NP")
    return span[0].lemma_.partition("+")[0] if is_pronoun else None


def is_titled_name(span: Span) -> bool:
    """김민준 대표 or 가수 김민준, but not 김민준의 대표."""
    has_person = any(token.ent_type_ == "PS" for token in span)
    if not has_person or any(token.tag_ == "JKG" for token in span):
        return False
    return span[-1].ent_type_ == "PS" or span[-1].lemma_ in TITLES


def _leftmost(word: Word) -> Word:
    while word.dependents:
        word = word.dependents[0]
    return word


def _is_in_noun(word: Word) -> bool:
    """Whether a dependent of 의사다 modifies the doctor, and not the clause."""
    if word.verb is not None:
        return is_adnominal(word)
    return word.label in ("NP", "DP", "NP_MOD", "NP_CNJ") and word.particle not in ("는", "가")


def _is_conjunct(word: Word) -> bool:
    return (
        word.label.endswith("CNJ") or word.key in ("및", "또는") or word.particle in _CONJUNCTIONS
    )


def _core(word: Word, first: Word, sentence: Sentence) -> Word:
    words, number = sentence.words, word.number
    while number > first.number and words[number - 1] not in sentence.frame_of:
        number -= 1
    # A conjunct is kept though a clause comes after it: 민준과 키가 큰 서연.
    for each in word.dependents:
        if first.number <= each.number < number and each.label.endswith("CNJ"):
            return _core(each, _leftmost(each), sentence)
    if first.number < number < word.number and head_noun(words[number]) in CONTENT_NOUNS:
        return words[number + 1]  # 집을 짓는 내용의 계약
    opening = words[number].morphemes[0]
    is_bound = opening.tag == "NNB" and opening.form != "분"
    return first if is_bound or words[number] in sentence.postpositions else words[number]


def _first_token(word: Word, tokens: Morphemes) -> int:
    """Without a bullet that is written with it: ▲한빛전자."""
    token = word.morphemes[0].token
    return token + (len(word.stem) > 1 and tokens.texts[token] in tuple("▲△▶▷■※*•"))


def _balanced(start: int, end: int, tokens: Morphemes) -> tuple[int, int]:
    """With the other half of a pair of marks: ‘가’와 ‘나’."""
    depth = lowest = 0
    for tag in tokens.tags[start:end]:
        depth += (tag == "SSO") - (tag == "SSC")
        lowest = min(lowest, depth)
    for _ in range(-lowest):
        start -= tokens.tags[start - 1] == "SSO"
    for _ in range(depth - lowest):
        end += tokens.tags[end] == "SSC"
    return start, end


def _particle(word: Word, sentence: Sentence, tokens: Morphemes) -> str | None:
    """As it is written, with a verb that serves as one: 에 의해. That of 난 is 는."""
    if word in sentence.frame_of and sentence.frame_of[word].complement is word:
        return None
    own = word.particles if word in sentence.frame_of else word.morphemes[len(word.noun) :]
    if own and own[0].token == word.noun[-1].token:
        return "".join(each.form for each in own)
    parts = [own]
    following = sentence.words[word.number + 1 : word.number + 2]
    parts += [each.morphemes for each in following if each in sentence.postpositions]
    written = (dict.fromkeys(each.token for each in part) for part in parts)
    return " ".join("".join(tokens.texts[i] for i in part) for part in written).strip() or None
