"""Dates, times, numbers, masked names and list markers: what its form alone identifies."""

import re

from ..reference.lexicon import SURNAMES

# start, end, and the tag of the one morpheme that Kiwi is to read there
Fixed = tuple[int, int, str]

_YEAR = r"(?:1[0-9]|20)[0-9]{2}"
_MONTH = r"(?:1[0-2]|0?[1-9])"
_DAY = r"(?:3[01]|[12][0-9]|0?[1-9])(?![0-9])"
_OPEN = r"(?<![0-9A-Za-z/=_])(?<![0-9][-.:,])"
_CLOSE = r"(?![-./:]?[0-9])"

DATE = rf"""{_OPEN}(?:
    (?:{_YEAR}|(?<=['‘’`])[0-9]{{2}})\.[ ]?{_MONTH}
        (?:\.[ ]?{_DAY}(?:\.|{_CLOSE}(?![ ]?[%명개건원억만천년월시회차세]))|\.(?![0-9]))
    |[0-9]{{2}}\.(?:[ ]{_MONTH}\.[ ]{_DAY}\.|(?:0[1-9]|1[0-2])\.(?=[0-9]{{2}}){_DAY}{_CLOSE}\.?)
    |{_YEAR}(?:-{_MONTH}-|/{_MONTH}/){_DAY}{_CLOSE}
    |(?:{_MONTH}\.[ ]|(?<=같은[ ]달[ ])){_DAY}\.(?![0-9])
    |{_MONTH}[./][ ]?{_DAY}\.?(?=[ ]?\([월화수목금토일]\))
)"""
TIME = rf"{_OPEN}(?:2[0-4]|[01]?[0-9]):[0-5][0-9](?::[0-5][0-9])?(?![:.]?[0-9])"
# A court's case number is a year, the code of the kind of case, and a serial number.
CASE_NUMBER = rf"""{_OPEN}(?:19|20)?[0-9]{{2}}재?(?:
    헌[가나다라마바사아]|[가고구드르느][단합소약정]|카[가-힣]|타[경채기]|형제|즈[단합기]|[하회][단합]
    |[개하][회면]|초[기재적]|[나다라마노도로모누두루무므브스허후머차]
)[0-9]{{2,}}(?![0-9])"""
_MASK = "[○◯〇●△▲□■◇◆☆★▽◎×ㅇOX*＊]"
_AFTER_NAME = "(?![가-힣])|[은는이가을를의와과도만에께한으로씨군양님입였랑측]|부터"
_SURNAME = "|".join(sorted(SURNAMES, key=lambda name: (-len(name), name)))
MASKED_NAME = rf"""(?<![\w*○])(?:{_SURNAME})(?:
    (?!ㅇ|\*\*.{{0,40}}\*\*){_MASK}{{2}}|[O0]{{2}}|ㅇㅇ|{_MASK}(?![는를가에의])[가-힣]|[○△□]
)(?![0-9A-Za-z]|{_MASK})(?={_AFTER_NAME})"""
COMPANY_SIGN = r"[㈜㈔]|\((?:주|유|사|재)\)"

_NUMBERED = r"[0-9]{1,2}(?:[-.][0-9]{1,2}){0,3}[.)]|[0-9]{1,2}(?:-[0-9]{1,2})+(?=\s)"
_LETTERED = r"[가나다라마바사아자차카타파하A-Za-z][.)]|[IVXⅠ-Ⅻ]{1,4}\."
_BULLET = "[①-⒇ⓐ-ⓩ❶-➓㉠-㉻※▶▷►▸■□▪▫●○◦•·◆◇◈◎☞➔➜➤→⇒✓✔✅☑📌📍👉🔹🔸ㅇ*–-]\ufe0f?"
LIST_MARKER = re.compile(
    rf"{_NUMBERED}|{_LETTERED}|\((?:[0-9]{{1,2}}|[가나다라마바사아자차카타파하])\)|(?:{_BULLET})+"
    "|[★☆]|[0-9]\ufe0f?\u20e3"
)
# A sentence of one syllable looks the same, so 아, 자 and 하 are left to Kiwi.
LETTER_MARKER = re.compile(
    r"(?:^\s{0,20}|(?<=[다음함임]\. ))([가나다라마바사차카타파])[.)](?=\s+\S)"
)

_FORMS = re.compile(
    rf"""(?=[0-9])(?:
        (?P<W_SERIAL>{DATE}|{TIME}|{CASE_NUMBER})
        |(?:^|(?<=^\s)|(?<=[가-힣)][.?!][ ]))(?P<SB>[0-9]{{1,2}}(?:-[0-9]{{1,2}})*[.)])(?=\s+\S)
    )|(?=[가-힣]{{1,2}}(?:{_MASK}|00))(?P<NNP>{MASKED_NAME})|(?P<SW>{COMPANY_SIGN})""",
    re.VERBOSE,
)
_MAY_HOLD_FORM = re.compile(rf"[0-9]|{_MASK}|{COMPANY_SIGN}")


def fixed_forms(text: str) -> list[Fixed]:
    """Left alone, Kiwi cuts these in several ways, and misreads the words around them."""
    if not _MAY_HOLD_FORM.search(text):
        return []
    return [(*found.span(), found.lastgroup or "") for found in _FORMS.finditer(text)]
