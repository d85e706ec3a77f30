"""Base noun phrases, from tags and the parse, as candidates for coreference."""

from ..tokens.morphemes import Morphemes
from ..tokens.tags import NOMINAL_TAGS
from . import lexicon
from .names import has_final_consonant

_WORD_PARTS = NOMINAL_TAGS | {"XPN"}
_VERBALISERS = ("XSV", "XSA", "XSM")
_LONGEST_WORDS = 4
_PARTICIPANTS = lexicon.FIRST_PERSON | lexicon.FIRST_PERSON_PLURAL | lexicon.SECOND_PERSON | {"I"}


def word_start(tokens: Morphemes, end: int) -> int:
    """Where the run of nominal morphemes that ends at `end` begins, within its eojeol."""
    start = end - 1
    if tokens.texts[start] in lexicon.TITLES and _follows_age(tokens, start):
        start -= 4
    while start and not tokens.spaced[start - 1] and tokens.tags[start - 1] in _WORD_PARTS:
        start -= 1
    return start


def phrase_start(tokens: Morphemes, end: int) -> int:
    """Where the phrase that ends at `end` begins: bare nouns that modify it, and a determiner."""
    tags = tokens.tags
    end -= is_familiar(tokens, end - 1)
    start = min(word_start(tokens, end), tokens.entity_starts.get(end, end))
    if tags[start] == "NP" or tokens.texts[start] in lexicon.REFLEXIVES:
        return start
    is_name = end in tokens.entity_starts
    if tags[start] == "SL" and tokens.texts[start] in _PARTICIPANTS:  # Kiwi tags no English pronoun
        return start
    for _ in range(_LONGEST_WORDS):
        before = start - 1
        if not tokens.spaced[before] or tokens.sentences[before] != tokens.sentences[start]:
            break
        if tokens.texts[before] in lexicon.DEMONSTRATIVES and _begins_word(tokens, before):
            return before
        if is_name or tokens.full_tags[before] not in NOMINAL_TAGS or tags[before] == "NP":
            break
        if tokens.entity_labels[before] in ("DT", "TI") or tags[before] == "NNB":
            break
        modifier = min(word_start(tokens, start), tokens.entity_starts.get(start, start))
        is_name = tokens.entity_labels[before] == "PS"
        is_surname = modifier == before and tokens.texts[before] in lexicon.SURNAMES
        if not (is_name or is_surname or _modifies(tokens, modifier, start, end)):
            break
        start = modifier
    return start


def phrase_ends(tokens: Morphemes) -> list[int]:
    """The ends of the noun phrases that may refer to something."""
    tags, ends = tokens.tags, []
    for last in [i for i, tag in enumerate(tags) if tag in NOMINAL_TAGS]:
        end, text = last + 1, tokens.texts[last]
        is_open = not tokens.spaced[last] and tokens.full_tags[last] == tags[last]
        if is_open and (tags[end] in NOMINAL_TAGS or tags[end] in _VERBALISERS):
            continue
        if tokens.entity_labels[last] and end not in tokens.entity_starts:
            continue
        is_person = text in lexicon.PERSON_NOUNS or text in lexicon.TITLES
        if tags[last] in ("NNB", "NR", "SN", "SH") and not (is_person or text == "곳"):
            continue
        if text in lexicon.NON_REFERRING_NOUNS and tags[last] != "NP" or text == "적":
            continue
        is_compound_part = tokens.spaced[last] and tags[end] in NOMINAL_TAGS and tags[last] == "NNG"
        is_pointed_at = (
            tokens.tags[last - 1] == "MM" and tokens.texts[last - 1] in lexicon.DEMONSTRATIVES
        )
        leads_to_place = tokens.texts[end] in lexicon.NON_REFERRING_NOUNS  # 빵집 앞
        if (
            not is_compound_part
            or is_person
            or is_pointed_at
            or leads_to_place
            or text in lexicon.REFLEXIVES
        ):
            ends.append(end)
    return ends


def with_suffixes(tokens: Morphemes, end: int) -> int:
    """Move an end past the suffixes of its word: 형철|이, 학생|들."""
    while not tokens.spaced[end - 1] and (tokens.tags[end] == "XSN" or is_familiar(tokens, end)):
        end += 1
    return end


def is_familiar(tokens: Morphemes, index: int) -> bool:
    """Whether this is the 이 of 형철이가, which Kiwi may take for a particle."""
    name = index - 1
    if tokens.texts[index] != "이" or tokens.spaced[name]:
        return False
    is_name = tokens.entity_labels[name] == "PS" or tokens.tags[name] == "NNP"
    precedes_particle = not tokens.spaced[index] and tokens.tags[index + 1].startswith("J")
    is_suffix = tokens.tags[index] in NOMINAL_TAGS or (
        precedes_particle and tokens.tags[index] != "VCP"
    )
    return is_name and is_suffix and has_final_consonant(tokens.texts[name][-1:])


def is_name_before_title(tokens: Morphemes, end: int) -> bool:
    """정도윤 in 정도윤 교수: the two are one mention."""
    last = end - 1
    if tokens.entity_labels[last] != "PS" and tokens.texts[last] not in lexicon.SURNAMES:
        return False
    end += tokens.texts[end] == "모"
    end += 3 * _follows_age(tokens, min(end + 3, tokens.length))
    title = ""
    for following in range(end, min(end + 3, tokens.length)):
        if tokens.tags[following] not in _WORD_PARTS:
            break
        title += tokens.texts[following]
        if tokens.spaced[following]:
            break
    return title.removesuffix("님") in lexicon.TITLES or title == "님"


def _follows_age(tokens: Morphemes, index: int) -> bool:
    """News gives an age between name and title: 박모(42)씨."""
    return index > 3 and tokens.tags[index - 3 : index] == ["SSO", "SN", "SSC"]


def _begins_word(tokens: Morphemes, index: int) -> bool:
    return tokens.spaced[index - 1] or tokens.tags[index - 1].startswith(("S", "_"))


def _modifies(tokens: Morphemes, start: int, end: int, phrase_end: int) -> bool:
    """Whether the word's arc stays inside the phrase. With no parse, it is taken to."""
    return all(tokens.heads[i] < phrase_end for i in range(start, end))
