"""What an English noun phrase's own words say about its referent."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from . import lexicon


# Saved weights depend on the numbers in these enums: append members, and renumber none.
class Form(IntEnum):
    FIRST = 0
    FIRST_PLURAL = 1
    SECOND = 2
    HE_OR_SHE = 3
    IT = 4
    THEY = 5
    THAT = 6  # a demonstrative or place adverb on its own
    NAME = 7
    DEFINITE = 8
    DEMONSTRATIVE = 9
    POSSESSED = 10
    INDEFINITE = 11
    BARE = 12


class Sex(IntEnum):
    UNKNOWN = 0
    MALE = 1
    FEMALE = 2


class Phrase(NamedTuple):
    form: Form
    sex: Sex
    plural: bool
    head: int  # its position among the phrase's words
    stem: str  # the head, in the singular
    text: str  # in lower case, without fillers or determiner
    content: frozenset[str]  # the stems of the words that are not function words


_PRONOUNS = {
    word: (form, sex, plural or word in lexicon.IRREGULAR_PLURALS)
    for words, form, sex, plural in [
        (lexicon.FIRST_PERSON, Form.FIRST, Sex.UNKNOWN, False),
        (lexicon.FIRST_PERSON_PLURAL, Form.FIRST_PLURAL, Sex.UNKNOWN, True),
        (lexicon.SECOND_PERSON, Form.SECOND, Sex.UNKNOWN, False),
        (lexicon.HE, Form.HE_OR_SHE, Sex.MALE, False),
        (lexicon.SHE, Form.HE_OR_SHE, Sex.FEMALE, False),
        (lexicon.IT, Form.IT, Sex.UNKNOWN, False),
        (lexicon.THEY, Form.THEY, Sex.UNKNOWN, True),
        (lexicon.DEMONSTRATIVES | lexicon.PLACE_ADVERBS, Form.THAT, Sex.UNKNOWN, False),
    ]
    for word in words
}
_DETERMINERS = lexicon.ARTICLES | lexicon.DEMONSTRATIVES
_FUNCTION_WORDS = frozenset(_PRONOUNS).union(
    _DETERMINERS, lexicon.INDEFINITES, lexicon.AFTER_HEAD, lexicon.COORDINATORS, lexicon.COPULAS
)


def describe(words: Sequence[str]) -> Phrase:
    """Describe a phrase of at least one word.

    >>> phrase = describe("the uh old keys to my shed".split())
    >>> phrase.form.name, phrase.plural, phrase.head, phrase.stem
    ('DEFINITE', True, 3, 'key')
    """
    lowered = [word.lower() for word in words]
    kept = [i for i, word in enumerate(lowered) if word.strip() and word not in lexicon.FILLERS]
    kept = kept or [0]
    clean = [lowered[i] for i in kept]
    if len(clean) == 1 and clean[0] in _PRONOUNS and words[kept[0]] != "US":
        return Phrase(*_PRONOUNS[clean[0]], kept[0], clean[0], clean[0], frozenset())
    size = next((i for i in range(1, len(clean)) if clean[i] in lexicon.AFTER_HEAD), len(clean))
    last = next((i for i in reversed(range(size)) if _is_word(clean[i])), size - 1)
    head = clean[last]
    stem = singular(head)
    plural = stem != head or head in lexicon.IRREGULAR_PLURALS or "and" in clean[:size]
    sex = Sex.MALE if head in lexicon.MALE_NOUNS else Sex.UNKNOWN
    sex = Sex.FEMALE if head in lexicon.FEMALE_NOUNS else sex
    text = " ".join(clean[len(clean) > 1 and clean[0] in _DETERMINERS :])
    content = frozenset(singular(w) for w in clean if w not in _FUNCTION_WORDS and _is_word(w))
    form = _form(clean[0], is_capitalised=words[kept[last]][:1].isupper())
    return Phrase(form, sex, plural, kept[last], stem, text, content)


def singular(noun: str) -> str:
    """
    >>> [singular(noun) for noun in ("batteries", "boxes", "keys", "glass")]
    ['battery', 'box', 'key', 'glass']
    """
    if len(noun) < 4 or not noun.endswith("s") or noun.endswith(("ss", "us", "is")):
        return noun
    if noun.endswith("ies") and len(noun) > 4:
        return noun[:-3] + "y"
    return noun[:-2] if noun.endswith(("sses", "xes", "ches", "shes")) else noun[:-1]


def _is_word(token: str) -> bool:
    return token not in ("s", "'s", "’s") and any(map(str.isalnum, token))


def _form(first: str, *, is_capitalised: bool) -> Form:
    if first == "the":
        return Form.DEFINITE
    if first in lexicon.DEMONSTRATIVES:
        return Form.DEMONSTRATIVE
    if first in lexicon.POSSESSIVES:
        return Form.POSSESSED
    if first in lexicon.INDEFINITES or first[:1].isdigit():
        return Form.INDEFINITE
    return Form.NAME if is_capitalised else Form.BARE


def name_forms(name: str) -> set[str]:
    """How a speaker's name may appear in the text: whole, by its head, or as a first name."""
    phrase = describe(name.split() or [name])
    first_name = phrase.text.split()[:1] if phrase.form == Form.NAME else []
    return {form for form in (phrase.text, phrase.stem, *first_name) if not form.isdigit()}
