"""The form of a particle or copula that a noun's last sound calls for."""

import re
import unicodedata

from ..tokens.normalize import normalize
from .sounds import Sound, last_sound


def _pairs(text: str) -> list[tuple[str, str]]:
    return [(pair.partition("/")[0], pair.partition("/")[2]) for pair in text.split()]


# Each pair is the form after a consonant, then the form after a vowel.
_PARTICLES = _pairs(
    "은/는 이/가 을/를 과/와 관/완 으로/로 으론/론 아/야 이나/나 이랑/랑 이여/여 이시여/시여 "
    "이야말로/야말로 이든/든 이든지/든지 이든가/든가 이나마/나마 이요/요"
)
_STACKED = re.compile(
    "(?:서|선|써|부터|부턴|까지|커녕|같이|다가|[은는이가을를의도만요야나]|라도|밖에|조차|마저)*"
)
# The copula's 이 drops after a vowel before these endings, whatever follows them.
_CONTRACTED = _pairs("이었/였 이에요/예요 이어서/여서 이어도/여도 이어야/여야 이야/야")
_DROPS = re.compile("다|라(?:고|는|도|며|면|서|니|니까|던|든지|든가)?[은는도요]?|란|란다|래요?")
# Before these it may drop or stay, so the writer's choice stands where it can.
_MAY_DROP = re.compile(
    "[고며면니냐네지죠군던자]요?|지만|니까요?|구나|거나|거든요?|잖아요?|더라|더니|면서|므로|세요"
    "|기[에도는]?|[겠셨].+"
)


def attach_particle(noun: str, particle: str, *, tag: str = "") -> str:
    """The form of `particle` that follows `noun`. Any other string comes back unchanged.

    So does the particle where the noun's spelling does not tell its sound, as in Hanja.
    tag: the Sejong tag of the particle's first morpheme, if known. It tells the copula from its
        look-alikes: without it 야 is the vocative and 이 marks the subject.

    >>> [attach_particle("김민준", particle) for particle in ("는", "로는", "였다", "에게")]
    ['은', '으로는', '이었다', '에게']
    """
    sound, written = last_sound(noun), normalize(particle)
    if sound is None:
        return particle
    if tag.startswith("VCP") or (tag == "JX" and written == "야"):
        form = _copula(written, sound)
    else:
        form = _particle(written, sound) or (
            _copula(written, sound) if _looks_like_copula(written) else written
        )
    if form == written:
        return particle
    is_decomposed = not unicodedata.is_normalized("NFC", particle)
    return unicodedata.normalize("NFD", form) if is_decomposed else form


def _particle(written: str, sound: Sound) -> str | None:
    if written == "이야":  # the copula, not the subject's particle with another on it
        return None
    # The longest match wins, so that 이나 is not read as 이 with 나 on it.
    matches = [
        (len(form), closed, opened)
        for closed, opened in _PARTICLES
        for form in (closed, opened)
        if written.startswith(form) and _stacks(opened, written[len(form) :])
    ]
    if not matches:
        return None
    length, closed, opened = max(matches)
    is_open = sound is Sound.VOWEL or (sound is Sound.RIEUL and closed.startswith("으"))
    return (opened if is_open else closed) + written[length:]


def _stacks(particle: str, rest: str) -> bool:
    if particle in ("와", "로", "랑"):
        return bool(_STACKED.fullmatch(rest))
    return rest in ("", "요") or (particle, rest) == ("는", "커녕")


def _looks_like_copula(written: str) -> bool:
    ending = written.removeprefix("이")
    contracted = any(written.startswith(pair) for pair in _CONTRACTED if pair[1] != "야")
    return contracted or ending == "야" or any(e.fullmatch(ending) for e in (_DROPS, _MAY_DROP))


def _copula(written: str, sound: Sound) -> str:
    is_open = sound is Sound.VOWEL
    for closed, opened in _CONTRACTED:
        for form in (closed, opened):
            if written.startswith(form):
                return (opened if is_open else closed) + written[len(form) :]
    if is_open:
        return written[1:] if written[:1] == "이" and _DROPS.fullmatch(written[1:]) else written
    return written if written[:1] in "이인일임입" else f"이{written}"
