"""`like_num` and `is_stop`. spaCy keeps them by spelling, whatever the context."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.attrs import IS_STOP, LIKE_NUM
from spacy.lang.ko import KoreanDefaults
from spacy.language import Language

from ..wordlist import words
from .normalize import clean_form

_PARTICLES = words(
    """이 가 께서 은 는 을 를 의 에 에서 에게 에게서 한테 한테서 께 로 으로 로서 으로서 로써
    으로써 로부터 으로부터 와 과 랑 이랑 하고 도 만 까지 부터 조차 마저 마다 밖에 뿐 보다 처럼
    같이 만큼 대로 나 이나 나마 이나마 든 이든 든지 이든지 라도 이라도 야 이야 야말로 이야말로
    아 요 라고 이라고 라는 란 이란 에다 에다가 한텐 에서부터 더러 커녕"""
)
_ENDINGS = words(
    """다 는다 습니다 습니까 니다 어 어요 아요 여 에요 예요 죠 지 지요 네요 군요 구나 는구나 니
    냐 느냐 으냐 자 라 어라 아라 세요 으세요 십시오 시오 오 까 까요 을까 을까요 을게 을게요 을래
    을래요 나요 는가 은가 는지 은지 을지 거든 거든요 잖아 잖아요 는데 은데 는데요 은데요 던데
    더라 더라고 더라고요 더군요 답니다 십니다 셔야 대요 고요 구요 고 며 으며 면 으면 면서 으면서
    서 어서 아서 니까 으니 으니까 지만 으나 거나 게 도록 려 려고 으려고 려면 으려면 려는 러 으러
    므로 으므로 어도 아도 더라도 어야 아야 다가 다고 는다고 다는 는다는 다며 는다며 다면 는다면
    라며 라면서 라서 자고 냐고 더니 듯이 고자 자마자 을수록 기에 길래 느라 던 기 음 었 았 였 겠
    었었 았었 시 으시 셨 으셨 더"""
)
# The copula, light and auxiliary verbs, suffixes, pronouns, determiners and conjunctions.
_FUNCTION_WORDS = words(
    """인 입니다 인데 인가 인지 임 하 한 할 함 해 했 한다 합니다 해요 해서 해야 하여 한다고
    한다는 되 된 될 됨 돼 됐 된다 됩니다 있 않 들 적 님 씨 것 거 건 걸 수 등 데 때문 그 저 내 제
    너 난 넌 우리 저희 그녀 이것 그것 저것 이거 그거 저거 이게 그게 여기 거기 저기 이런 그런
    저런 어떤 및 또 또는 또한 그리고 그러나 그런데 근데 그래서 그러면 그럼 하지만 따라서 즉 혹은
    좀"""
)
_HUNDREDS = "[일이삼사오육칠팔구수몇]?[십백천][만억조]?|[일이삼사오육칠팔구수][만억]"
_NUMBER = re.compile(
    rf"""[-+±~]?(?:\d+(?:[,.]\d+)*|\.\d+|\d+/\d+)
    |(?:{_HUNDREDS})+[일이삼사오육칠팔구]?|[삼육칠억]
    |(?:열|스물|서른|마흔|쉰|예순|일흔|여든|아흔)?
        (?:하나|한|둘|두|셋|세|넷|네|다섯|여섯|일곱|여덟|아홉)?(?:째|번째)?
    |스무|첫째|한두|두세|두어|서너|네댓|대여섯|예닐곱""",
    re.VERBOSE,
)
# These can be read as numbers, and seldom are.
_NOT_NUMBERS = words(
    "째 번째 오만 수만 이만 일만 사만 구만 천사 백일 천일 이천 사천 백구 천구 십일조 백조"
)


class Defaults(KoreanDefaults):
    stop_words = set(_PARTICLES | _ENDINGS | _FUNCTION_WORDS)


def like_num(text: str) -> bool:
    text = clean_form(text)
    return bool(text) and text not in _NOT_NUMBERS and bool(_NUMBER.fullmatch(text))


def is_stop(stop_words: set[str], text: str) -> bool:
    return clean_form(text).lower() in stop_words


def set_lexeme_flags(nlp: Language) -> None:
    """Replace spaCy's Korean lists, in this pipeline only."""
    nlp.Defaults = Defaults  # type: ignore[misc]
    getters: dict[int, Callable[[str], bool]] = {
        LIKE_NUM: like_num,
        IS_STOP: partial(is_stop, Defaults.stop_words),
    }
    vocab: Any = nlp.vocab
    vocab.lex_attr_getters = {**(vocab.lex_attr_getters or {}), **getters}
    for lexeme in vocab:
        for flag, getter in getters.items():
            lexeme.set_flag(flag, getter(lexeme.text))
