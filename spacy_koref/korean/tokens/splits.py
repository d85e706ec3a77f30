"""Nouns that Kiwi keeps whole, although a name ends inside them."""

from ..reference.lexicon import SURNAMES

_COUNTRY_GROUPS = "남북 한미 한일 한중 한러 북중 북일 북러 중일 중러 미중 미일 한미일 한중일 남북미"
_KINSHIP = (
    "이모 고모 조모 장모 유모 노모 성모 양모 신모 공모 백모 주모 정모 음모 도모 용모 소모 마모"
)
_SPLITS: dict[str, tuple[tuple[str, str], ...]] = {
    **{word: tuple((letter, "NNP") for letter in word) for word in _COUNTRY_GROUPS.split()},
    **{side + "측": ((side, "NNP"), ("측", "NNB")) for side in "남북"},
    **{
        surname + "모": ((surname, "NNP"), ("모", "NP"))
        for surname in SURNAMES
        if surname + "모" not in _KINSHIP.split()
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
