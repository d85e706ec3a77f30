"""The part that a morpheme can play in spelling a concept."""

_FUNCTION_TAGS = ("J", "E", "VCP", "SF", "SP", "SS", "SE")
_VERB_TAGS = ("VV", "VA", "VX", "XSV", "XSA")
_NUMERAL_TAGS = ("SN", "NR", "MM", "W_SERIAL")
_NOUN_TAGS = ("NNG", "NNP", "XPN", "XSN", "XR", "SL", "SH", "Z_SIOT")
_PLURAL = "들"


def is_function(tag: str) -> bool:
    """Particles, endings, the copula and punctuation, which start and end no concept or name."""
    return tag.startswith(_FUNCTION_TAGS)


def is_verb(tag: str) -> bool:
    return tag.startswith(_VERB_TAGS)


def is_numeral(tag: str) -> bool:
    return tag.startswith(_NUMERAL_TAGS)


def joins_compound(form: str, tag: str) -> bool:
    """Whether a morpheme can be part of a compound noun: 관광-지, but not 학생-들."""
    return tag in _NOUN_TAGS and form != _PLURAL


def verb_behind(form: str, tag: str) -> str | None:
    """The verb that an adverb or a root is made from: 소홀하 for 소홀히, 많 for 많이."""
    if tag == "MAG" and len(form) > 1:
        return {"히": form[:-1] + "하", "이": form[:-1]}.get(form[-1])
    return None
