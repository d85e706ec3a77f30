"""The part that a word can play in a clause, by its particle, its noun and its arc."""

import re

from .lexicon import ACTOR_ENDINGS, ACTORS, CIRCUMSTANCES, TIME_NOUNS
from .words import Word

REPORTING = re.compile("(?:[ㄴ는]?다|라|느?냐|자)(?:고|며|면서|는|던)|[ㄴ는]?단|란|ㅂ사")
_TOPIC_PARTICLES = ("는", "도", "께서는", "께서도")


def is_topic(word: Word) -> bool:
    return word.particle in _TOPIC_PARTICLES


def is_adnominal(word: Word) -> bool:
    return word.ending.tag == "ETM" and word.verb is not None


def head_noun(word: Word) -> str:
    """Its last noun, with a suffix such as 성 but without 들 or 님."""
    nouns = [each for each in word.noun if each.form not in ("들", "님")] or word.noun
    return "".join(each.form for each in nouns[-2 if nouns[-1].tag == "XSN" else -1 :])


def is_actor(word: Word) -> bool:
    """Whether a noun is likely to be a person or a body of people."""
    if word.noun[-1].tag == "MM":
        return False
    if word.entity in ("PS", "OG") or word.noun[-1].form in ("들", "씨", "님"):
        return True
    if word.noun[-1].tag == "NP":
        return not head_noun(word).endswith(("것", "거", "곳", "기")) and head_noun(word) != "이"
    text = "".join(each.form for each in word.noun)
    is_named = word.noun[-1].tag == "NNP" and word.entity != "LC"
    return is_named or head_noun(word) in ACTORS or (len(text) > 2 and text.endswith(ACTOR_ENDINGS))


def is_time(word: Word) -> bool:
    if word.noun[-1].tag == "SN":
        return False  # the 2000 of a model's name
    return word.entity in ("DT", "TI") or head_noun(word) in TIME_NOUNS


def is_subject(word: Word) -> bool:
    if word.particles and word.particles[-1].tag in ("JKS", "JKC"):
        return True
    if any(each.tag in ("JKO", "JKG", "JC", "JKQ") for each in word.particles) or is_time(word):
        return False
    if word.verb is not None and word.ending.tag == "EC" and word.stem[0].tag != "NP":
        return False
    if any(each.tag == "JKB" for each in word.particles):
        return word.particle in ("에서", "에서는") and word.label == "NP_SBJ" and is_actor(word)
    if word.stem[-1].tag == "IC":
        return False
    if word.particle == "는" and head_noun(word) == "사실" and not word.dependents:
        return False  # "in fact"
    if word.particle == "는" and word.verb is None and not word.label.endswith(("OBJ", "AJT")):
        return word.stem[-1].tag not in ("MAG", "MAJ")
    return word.label.endswith(("SBJ", "nsubj"))


def is_object(word: Word) -> bool:
    if word.stem[-1].tag == "IC" or head_noun(word) == "한참":
        return False
    if any(each.tag in ("JKO", "JKB") for each in word.particles):
        return word.particle.endswith("를")
    return word.verb is None and word.label in ("NP_OBJ", "obj")


def is_adjunct(word: Word) -> bool:
    if word.verb is not None:
        return (
            word.is_copula
            and bool(REPORTING.fullmatch(word.ending.form))
            and word.ending.tag == "EC"
        )
    if word.stem[-1].tag in ("MAG", "MAJ", "IC") or word.particle == "의":
        return False
    is_circumstance = head_noun(word) in CIRCUMSTANCES and any(map(is_adnominal, word.dependents))
    return word.label.endswith(("AJT", "CMP", "obl", "iobj")) and not is_circumstance
