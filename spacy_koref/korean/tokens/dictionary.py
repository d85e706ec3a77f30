"""An eojeol as a dictionary lists it."""

from itertools import dropwhile, takewhile

from spacy.tokens import Span, Token

from .normalize import clean_form

_PREDICATE_TAGS = ("VV", "VA", "VX", "VCN", "XSV", "XSA")
_NOUN_TAGS = ("NNG", "NNP", "SL", "SH", "SN")
_MARK_TAGS = ("SF", "SP", "SS", "SE", "SO", "W_EMOJI", "_SP")


def dictionary_form(eojeol: Span) -> str:
    """노래 for 노래를, 듣다 for 들었다, 인수하다 for 인수했습니다 and 학생 for 학생들이었다.

    Of a longer span, each eojeol's form, with spaces between.
    """
    forms, start = [], eojeol.start
    for token in eojeol:
        if token.whitespace_ or token.is_space or token.i + 1 == eojeol.end:
            forms.append(_word_form(eojeol.doc[start : token.i + 1]))
            start = token.i + 1
    return " ".join(form for form in forms if form)


def _word_form(word: Span) -> str:
    tokens = dropwhile(lambda token: token.tag_.startswith(_MARK_TAGS), word)
    # An aside is no part of the word: 서울(Seoul)
    kept = list(takewhile(lambda token: not token.tag_.startswith("SS"), tokens))
    # A compound is listed as it is written, up to its last noun: 지난겨울
    stem = max((n for n, token in enumerate(kept, 1) if token.tag_ in _NOUN_TAGS), default=0)
    form = clean_form("".join(token.text for token in kept[:stem]))
    for tag, morpheme in _morphemes(kept[stem:]):
        if tag.startswith(_PREDICATE_TAGS) or (tag == "VCP" and not form):
            return f"{form}{morpheme}다"
        if tag.startswith(("J", "E", "VCP", *_MARK_TAGS)) or (tag, morpheme) == ("XSN", "들"):
            break
        form += morpheme
    return form or clean_form(word.text).strip()


def _morphemes(tokens: list[Token]) -> list[tuple[str, str]]:
    morphemes: list[tuple[str, str]] = []
    for token in tokens:
        tags, lemma = token.tag_.split("+"), token.lemma_ or token.text
        morphemes += zip(tags, lemma.split("+") if len(tags) > 1 else [lemma])
    return morphemes
