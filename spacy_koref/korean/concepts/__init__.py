"""How Korean morphemes relate to AMR concepts."""

from .cues import CUES
from .morphemes import is_function, is_numeral, is_verb, joins_compound, verb_behind

__all__ = ["CUES", "is_function", "is_numeral", "is_verb", "joins_compound", "verb_behind"]
