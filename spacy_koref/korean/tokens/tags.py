"""Sejong tags, as Kiwi extends them, and their universal parts of speech."""

from functools import cache

from spacy.parts_of_speech import IDS

# start, end, tags joined by "+", morphemes joined by "+", whether it starts a sentence
Piece = tuple[int, int, str, str, bool]

BLANK_TAG = "_SP"

# Tags that can end a noun phrase.
NOMINAL_TAGS = frozenset({"NNG", "NNP", "NNB", "NP", "NR", "SL", "SH", "SN", "XSN", "W_SERIAL"})

_TAGS_OF = {
    "NOUN": "NNG NNB XR",
    "PROPN": "NNP",
    "PRON": "NP",
    "NUM": "NR SN W_SERIAL",
    "VERB": "VV",
    "ADJ": "VA VCN",
    "AUX": "VX VCP XSV XSA EP",
    "DET": "MM",
    "ADV": "MAG",
    "CCONJ": "MAJ JC",
    "SCONJ": "EC",
    "INTJ": "IC",
    "ADP": "JKS JKC JKG JKO JKB JKV JKQ JX",
    "PART": "EF ETN ETM XPN XSN XSM Z_CODA Z_SIOT",
    "PUNCT": "SF SP SS SSO SSC SE SO SB",
    "SYM": "SW W_URL W_EMAIL W_HASHTAG W_MENTION W_EMOJI",
    "SPACE": BLANK_TAG,
}
_POS_OF = {tag: pos for pos, tags in _TAGS_OF.items() for tag in tags.split()}


def first_tag(tag: str) -> str:
    return tag.partition("+")[0]


def is_sejong(tag: str) -> bool:
    """Kiwi's tags for unknown words and foreign scripts, which have no part of speech, count."""
    return first_tag(tag) in _POS_OF or first_tag(tag) in ("SL", "SH", "UN")


@cache
def part_of_speech(tag: str) -> int:
    """spaCy's id of the universal part of speech. A fused token has its first morpheme's."""
    return int(IDS[_POS_OF.get(first_tag(tag), "X")])


def moved(pieces: list[Piece], offset: int) -> list[Piece]:
    if not offset:
        return pieces
    return [(piece[0] + offset, piece[1] + offset, *piece[2:]) for piece in pieces]
