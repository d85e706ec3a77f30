"""How Korean morphemes relate to AMR concepts."""

_FUNCTION_TAGS = ("J", "E", "VCP", "SF", "SP", "SS", "SE")
_VERB_TAGS = ("VV", "VA", "VX", "XSV", "XSA")
_NUMERAL_TAGS = ("SN", "NR", "MM", "W_SERIAL")
_NOUN_TAGS = ("NNG", "NNP", "XPN", "XSN", "XR", "SL", "SH", "Z_SIOT")
_PLURAL = "들"

# Morphemes that signal a concept which they do not spell. A tag stands for all its morphemes.
CUES = {
    concept: frozenset(cues.split())
    for concept, cues in {
        "and": "JC SP 및 그리고 또 또한 고 며 으며 면서 으면서 자 이자 와 과",
        "or": "나 이나 거나 또는 혹은 든지 든가",
        "contrast-01": "지만 그러나 하지만 그런데 나 으나 는데 은데 ᆫ데 반면 그렇지만 다만",
        "cause-01": "때문 의하 인하 따라서 그래서 원인 탓 덕분 이유 므로 으므로",
        "include-91": "중 가운데 일종 하나 포함 속하 비롯",
        "instead-of-91": "대신 아니",
        "have-degree-91": "가장 보다 더 제일 최고 최대 만큼",
        "rate-entity-91": "당 마다 매년 매일",
        "date-interval": "부터 에서부터 ~ ∼ - 까지",
        "amr-unknown": "무엇 뭐 어디 누구 언제 몇 얼마 왜 어느 어떤 무슨 어떻",
        "percentage-entity": "% 퍼센트",
        "가능-01": "수",
        "obligate-01": "어야 아야 여야 어야만",
        "이후": "후 뒤 부터",
        "이전": "전 까지 앞서",
        "-": "않 없 없이 못 못하 안 아니 말 모르 불 비 무 미",
        "imperative": "세요 으세요 어라 라 으라 십시오 ᆸ시오 어요",
    }.items()
}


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
