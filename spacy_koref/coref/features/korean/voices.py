"""What grammar settles about who is who, whatever a network believes."""

from dataclasses import dataclass, field

from ....korean.reference import lexicon
from ....korean.reference.names import split_korean_name
from ....korean.reference.places import Role
from ....korean.reference.referents import Case, Category, Gender, Kind, Referent
from ....korean.tokens.morphemes import Morphemes
from .nodes import NOBODY, Nodes

# A speaker may use these of themselves without being someone else.
_OF_ONESELF = frozenset({"본인", "필자", "글쓴이", "청원인", "기자"})
_ONES_OWN = lexicon.PERSON_NOUNS | {"집", "강아지", "고양이", "가게"}
_SIGNATURES = ("올림", "드림", "배상")
_SURELY_FIRST = lexicon.FIRST_PERSON - {"본인", "짐", "소생", "소인"}
_SURELY_SECOND = lexicon.SECOND_PERSON - {"댁", "임자", "네"}
_PARTICIPANTS = _SURELY_FIRST | lexicon.SECOND_PERSON


@dataclass(slots=True)
class Profile:
    """What is certain about a chain's entity. A voice is a speaker or a quotation."""

    facts: dict[str, object] = field(default_factory=dict)
    says_i: set[int] = field(default_factory=set)  # the voices that are the entity
    spoken_of: set[int] = field(default_factory=set)  # the voices that talk to it or about it

    def contradicts(self, other: "Profile") -> bool:
        return (
            any(other.facts.get(name, value) != value for name, value in self.facts.items())
            or not self.says_i.isdisjoint(other.spoken_of)
            or not self.spoken_of.isdisjoint(other.says_i)
        )

    def absorb(self, other: "Profile") -> None:
        self.facts |= other.facts
        self.says_i |= other.says_i
        self.spoken_of |= other.spoken_of


def profile(nodes: Nodes, node: int) -> Profile:
    if (role := nodes.role.item(node)) == Role.SPEAKER:
        return Profile({"speaker": node}, says_i={node})
    if role != Role.MENTION:
        return Profile()
    referent, voice = nodes.referents[node], voice_of(nodes, node)
    found = Profile(_facts(referent))
    # The 우리 of 우리 아빠 may be the speaker alone, but not that of 우리 팀 or 우리가.
    is_possessor = nodes.setting.tokens.texts[nodes.end[node]] in _ONES_OWN
    if referent.kind in (Kind.FIRST, Kind.SECOND) and not (referent.plural and is_possessor):
        found.facts["plural"] = referent.plural
    if referent.kind == Kind.FIRST:
        found.says_i = {voice} if referent.text in _SURELY_FIRST else set()
    elif not _may_be_oneself(nodes, node):
        found.spoken_of = {voice}
    return found


def is_participant(tokens: Morphemes, index: int) -> bool:
    """Whether the token is a pronoun of the first or the second person: not the 제 of 어제."""
    if tokens.tags[index] not in ("NP", "SL"):
        return False
    opens_word = tokens.spaced[index - 1] or not tokens.texts[index - 1].isalpha()
    return opens_word and tokens.words(index, index + 1)[0] in _PARTICIPANTS


def voice_of(nodes: Nodes, node: int) -> int:
    """A speaker's node, or a number past all nodes for a quotation, which may not have one."""
    return int(nodes.size + nodes.quotation[node] if nodes.is_quoted[node] else nodes.speaker[node])


def settled_links(nodes: Nodes, believed: list[int]) -> list[tuple[int, int]]:
    """Among the `believed` mentions: 나 is its voice, 너 the other of two speakers, and a person's
    full name one person at any distance.
    """
    links = []
    latest: dict[object, int] = {}
    for node in believed:
        referent = nodes.referents[node]
        key = _facts(referent).get("full name") if len("".join(referent.name)) > 1 else None
        if referent.kind == Kind.FIRST and referent.text in _SURELY_FIRST:
            key = voice_of(nodes, node)
            if nodes.voice[node] != NOBODY:
                latest[key] = int(nodes.voice[node])
        elif nodes.speaker_count == 2 and referent.text in _SURELY_SECOND:
            links += [] if nodes.is_quoted[node] else [(node, 1 - int(nodes.speaker[node]))]
        if key is not None:
            if key in latest:
                links.append((node, latest[key]))
            latest[key] = node
    return links


def _facts(referent: Referent) -> dict[str, object]:
    facts: dict[str, object] = {}
    if referent.gender in (Gender.MALE, Gender.FEMALE) and referent.kind == Kind.THIRD:
        facts["gender"] = referent.gender
    if referent.category != Category.PERSON or len(referent.name) != 1:
        return facts
    name = referent.name[0].removesuffix("모") if len(referent.name[0]) == 2 else referent.name[0]
    if len(name) == 3 and (parts := split_korean_name(name)):
        return facts | {"full name": name, "surname": parts[0]}
    if referent.kind == Kind.TITLED and len(name) == 1 and name.isascii():  # A씨
        return facts | {"full name": name}
    if referent.kind == Kind.TITLED and name in lexicon.SURNAMES:
        return facts | {"surname": name}
    return facts


def _may_be_oneself(nodes: Nodes, node: int) -> bool:
    """저는 김민준입니다, 저 김민준은, 김민준 올림, or the name on the speaker's label."""
    referent, tokens = nodes.referents[node], nodes.setting.tokens
    if referent.kind >= Kind.THIRD:
        return referent.kind == Kind.REFLEXIVE
    follows_i = tokens.texts[nodes.start[node] - 1] in ("저", "나")
    return bool(
        referent.head in _OF_ONESELF
        or nodes.wording.case.item(node) == Case.COPULA
        or nodes.wording.named_speaker[node] == nodes.speaker[node]
        or (follows_i and referent.name)
        or "".join(tokens.texts[nodes.end[node] : nodes.end[node] + 2]).startswith(_SIGNATURES)
    )
