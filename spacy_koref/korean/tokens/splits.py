"""Nouns that Kiwi keeps whole, although a name ends inside them."""

from ..reference.lexicon import SURNAMES

_COUNTRY_GROUPS = "남북 한미 한일 한중 한러 북중 북일 북러 중일 중러 미중 미일 한미일 한중일 남북미"
_HANJA_GROUPS = "南北 韓美 韓日 韓中 北美 北中 北日 中日 美中 美日 美北 韓美日 韓中日"
_KINSHIP = (
    "이모 고모 조모 장모 유모 노모 성모 양모 신모 공모 백모 주모 정모 음모 도모 용모 소모 마모"
)
_TITLES = "대리 과장 차장 부장 팀장 실장 사장 회장 교수 선생 기자 감독"
_NOT_TITLED = "이사장 정교수 임차장 정기자"
_SPLITS: dict[str, tuple[tuple[str, str], ...]] = {
    **{word: tuple((letter, "NNP") for letter in word) for word in _COUNTRY_GROUPS.split()},
    **{word: tuple((letter, "SH") for letter in word) for word in _HANJA_GROUPS.split()},
    **{side + "측": ((side, "NNP"), ("측", "NNB")) for side in "남북"},
    **{
        surname + "모": ((surname, "NNP"), ("모", "NP"))
        for surname in SURNAMES
        if surname + "모" not in _KINSHIP.split()
    },
    **{
        surname + title: ((surname, "NNP"), (title, "NNG"))
        for surname in "김이박최정강윤임한오서황송"
        for title in _TITLES.split()
        if surname + title not in _NOT_TITLED.split()
    },
}
_LOOSE_ENDINGS = {"씨": "NNB", "의": "JKG"}
LAST_SYLLABLES = frozenset(word[-1] for word in (*_SPLITS, *_LOOSE_ENDINGS))


def split_noun(form: str, *, is_unknown: bool, ends_eojeol: bool) -> tuple[tuple[str, str], ...]:
    """The (form, tag) parts of a noun, or none if it stays whole: 한|미, 박|모, 울트론|의."""
    if form in _SPLITS:
        return _SPLITS[form]
    stem, ending = form[:-1], form[-1]
    is_title = ending == "씨" and stem
    is_genitive = (
        ending == "의" and len(stem) > 2 and ends_eojeol and not form.endswith(("주의", "회의"))
    )
    if is_unknown and (is_title or is_genitive):
        return (stem, "NNP"), (ending, _LOOSE_ENDINGS[ending])
    return ()
