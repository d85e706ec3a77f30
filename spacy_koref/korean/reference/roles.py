"""The part that a noun plays in its sentence, read off Sejong's tags and labels."""

from ..tokens.morphemes import Morphemes
from ..tokens.tags import NOMINAL_TAGS

# A saved SVM knows these by their places, and takes any other as one more.
FUNCTIONS = ("SBJ", "OBJ", "AJT", "MOD", "CNJ", "NP")
HEAD_TAGS = ("NNG", "NNP", "NNB", "NP", "XSN")


def is_bare_noun(tokens: Morphemes, index: int) -> bool:
    """Whether a token is a common noun that ends its eojeol."""
    return tokens.spaced[index] and tokens.full_tags[index] == "NNG"


def is_nominal(tokens: Morphemes, index: int) -> bool:
    return tokens.tags[index] in NOMINAL_TAGS


def arc_carrier(tokens: Morphemes, index: int) -> int:
    """The token that has the arc of a noun's eojeol: 학생 for the 들 of 학생들."""
    return tokens.heads[index] if tokens.deps[index] in ("affix", "appos") else index


def function_of(tokens: Morphemes, index: int) -> str:
    """The function in a noun's label: SBJ of NP_SBJ. A suffix has that of its noun."""
    noun = tokens.heads[index] if tokens.deps[index] == "affix" else index
    return tokens.deps[noun].rpartition("_")[2]
