"""What is certain about Korean mentions when they are joined into chains."""

from ....korean.reference.names import split_korean_name
from ....korean.reference.referents import Category, Gender, Kind, Referent
from ...clustering import Profile, join_chains, link_repeats
from ...links import Link
from ..speakers import NOBODY
from .table import MentionTable


def choose_links(table: MentionTable, options: list[Link], threshold: float) -> list[Link]:
    def describe(index: int) -> Profile:
        return _profile(table.referents[index], int(table.participant[index]))

    return join_chains(table.size, _certain_links(table), describe, options, threshold)


def _certain_links(table: MentionTable) -> list[tuple[int, int]]:
    """Mentions of one speaker, and repeats of one person's name at any distance."""
    is_named_person = (table.kind == Kind.NAME) & table.is_person & ~table.is_modifier
    names = [
        referent.text if is_named and len(referent.text) > 1 else None
        for referent, is_named in zip(table.referents, is_named_person.tolist())
    ]
    return link_repeats(
        name if participant == NOBODY else participant
        for name, participant in zip(names, table.participant.tolist())
    )


def _profile(referent: Referent, participant: int) -> Profile:
    name = "".join(referent.name)
    is_initial = referent.kind == Kind.TITLED and len(name) == 1 and name.isascii()
    is_full = len(name) == 3 and referent.category == Category.PERSON and split_korean_name(name)
    return Profile(
        gender=referent.gender if referent.gender in (Gender.MALE, Gender.FEMALE) else None,
        full_name=name if is_full or is_initial else None,
        participant=None if participant == NOBODY else participant,
    )
