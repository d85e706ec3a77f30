"""Numbers written in digits, Sino-Korean or native numerals, or a mix: 2천만, 스물한, 1,500."""

import re
from decimal import Decimal

_UNITS = {
    **dict(zip("영일이삼사오육칠팔구", range(10))),
    **dict.fromkeys(("하나", "한", "첫"), 1),
    **dict.fromkeys(("둘", "두"), 2),
    **dict.fromkeys(("셋", "세", "석"), 3),
    **dict.fromkeys(("넷", "네", "넉"), 4),
    **dict(zip(("다섯", "여섯", "일곱", "여덟", "아홉"), range(5, 10))),
}
_TENS = {
    **dict(
        zip(
            ("열", "스물", "서른", "마흔", "쉰", "예순", "일흔", "여든", "아흔"), range(10, 100, 10)
        )
    ),
    "스무": 20,
}
_SMALL = {"십": 10, "백": 100, "천": 1000}
_LARGE = {"만": 10**4, "억": 10**8, "조": 10**12}
_WORDS = sorted([*_UNITS, *_TENS, *_SMALL, *_LARGE], key=len, reverse=True)
_PIECE = re.compile(r"[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?|" + "|".join(_WORDS))
_CHARACTERS = frozenset("".join(_WORDS) + "0123456789,.째여")
_MAX_LENGTH = 24


def may_be_in_number(text: str) -> bool:
    return _CHARACTERS.issuperset(text)


def read_number(text: str) -> str | None:
    """The number in digits, or None if the text is anything else.

    >>> read_number("71만5000"), read_number("스물한"), read_number("1.5억"), read_number("3사")
    ('715000', '21', '150000000', None)
    """
    text = text.removesuffix("째").replace("여만", "만")
    pieces = _PIECE.findall(text)
    if not text or len(text) > _MAX_LENGTH or "".join(pieces) != text:
        return None
    total = group = Decimal(0)
    digits: Decimal | None = None
    for piece in pieces:
        if piece in _SMALL:
            group, digits = group + (digits or 1) * _SMALL[piece], None
        elif piece in _LARGE:
            total += (group + (digits or 0) or 1) * _LARGE[piece]
            group, digits = Decimal(0), None
        elif digits is not None:
            return None
        elif piece in _TENS:
            group += _TENS[piece]
        else:
            digits = Decimal(_UNITS.get(piece, piece.replace(",", "")))
    return f"{(total + group + (digits or 0)).normalize():f}"
