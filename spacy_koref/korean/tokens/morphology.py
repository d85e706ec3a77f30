"""Universal Dependencies features, read off a token's morphemes."""

from functools import lru_cache

from ..wordlist import words

_CASE_OF_TAG = {"JKS": "Nom", "JKC": "Nom", "JKO": "Acc", "JKG": "Gen", "JKV": "Voc"}
# Each row gives the tags, the morphemes and their feature.
_ROWS = [
    ("JKB", "에게 한테 께 더러", "Case=Dat"),
    ("JKB", "에 에서 서", "Case=Loc"),
    ("JKB", "에게서 한테서 로부터 으로부터", "Case=Abl"),
    ("JKB", "로 으로 로써 으로써", "Case=Ins"),
    ("JKB", "와 과 랑 이랑 하고", "Case=Com"),
    ("JKB", "보다", "Case=Cmp"),
    ("EP", "었 았 였 었었 았었", "Tense=Past"),
    ("EP", "겠", "Tense=Fut"),
    ("EF EC", "ᆫ다 는다", "Tense=Pres"),
    ("EP", "시 으시", "Polite=Elev"),
    ("JKS JKB XSN NNB", "께서 께 님", "Polite=Elev"),
    ("VV VX", "계시 드시 잡수시 주무시", "Polite=Elev"),
    ("VV VX", "드리 여쭈 여쭙 뵙 뵈 모시", "Polite=Humb"),
    ("NP", "저 제 저희", "Polite=Humb"),
    ("MAG", "안 못 아니", "Polarity=Neg"),
    ("VX VV", "않 못하 아니하", "Polarity=Neg"),
    ("VX", "말", "Polarity=Neg"),
    ("VA VCN", "없 아니", "Polarity=Neg"),
    ("XSN", "들", "Number=Plur"),
    ("MM", "한 두 세 네 스무 한두 두세 서너", "NumType=Card"),
]
_FEATURE_OF = {
    (tag, form): feature
    for tags, forms, feature in _ROWS
    for tag in tags.split()
    for form in words(forms)
}
_OPEN_TAGS = frozenset({"NNG", "NNP", "SL", "SH"})  # most new words, and none has a feature
_POLITE_ENDINGS = ("요", "죠", "니다", "습니까", "ᆸ니까", "시오", "ᆸ시다", "읍시다")
_HONORIFIC_ENDINGS = ("세요", "셔요", "십시오")


def features(tag: str, lemma: str) -> str:
    """As spaCy writes them: `Polite=Elev|Tense=Past` for 셨."""
    return "" if tag in _OPEN_TAGS else _features(tag, lemma)


@lru_cache(maxsize=65536)
def _features(tag: str, lemma: str) -> str:
    found = {
        feature for pair in zip(tag.split("+"), lemma.split("+")) for feature in _features_of(*pair)
    }
    values: dict[str, list[str]] = {}
    for name, _, value in sorted(feature.partition("=") for feature in found):
        values.setdefault(name, []).append(value)
    return "|".join(f"{name}={','.join(each)}" for name, each in values.items())


def _features_of(tag: str, form: str) -> list[str]:
    found = [_FEATURE_OF[tag, form]] if (tag, form) in _FEATURE_OF else []
    if tag in _CASE_OF_TAG:
        found.append(f"Case={_CASE_OF_TAG[tag]}")
    if tag in ("SN", "NR"):
        found.append("NumType=Ord" if form.endswith("째") else "NumType=Card")
    if tag in ("EF", "EC", "JX") and form.endswith(_POLITE_ENDINGS):
        found.append("Polite=Form")
        found += ["Polite=Elev"] * form.endswith(_HONORIFIC_ENDINGS)
    return found
