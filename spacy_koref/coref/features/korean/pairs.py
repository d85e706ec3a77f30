"""The pairs of candidates worth scoring. Their number grows linearly with the text."""

import numpy as np

from ....korean.reference.referents import Case, Category, Kind
from ..pairs import latest
from ..speakers import NOBODY
from .table import MentionTable
from .wording import Match, match_words

_NEIGHBOURS = 2
_SALIENT_FOR_NAMES = 6
_SALIENT_FOR_ANAPHORS = 14
_PEOPLE = 20


class Pairs:
    """Each `mention` with an `antecedent` that it may take, sorted by mention, nearest first.

    An antecedent comes earlier, except for the speaker named after a quotation.
    """

    def __init__(self, table: MentionTable) -> None:
        everyone, salient = np.ones(table.size, dtype=bool), table.is_salient
        anaphoric = table.kind >= Kind.DEMONSTRATIVE
        unknown_name = (table.kind == Kind.NAME) & (table.category == Category.UNKNOWN)
        recalling, recalled, matches = match_words(table.referents).T
        quoted = np.flatnonzero(table.is_deictic & (table.quoted_speaker != NOBODY))
        askers = np.flatnonzero(anaphoric | (table.case == Case.COPULA) | table.is_person)
        parts = [
            np.stack([recalling, recalled], axis=1),
            latest(salient, everyone, _NEIGHBOURS),
            latest(salient & (table.kind != Kind.NUMERIC), salient, _SALIENT_FOR_NAMES),
            latest(anaphoric, salient, _SALIENT_FOR_ANAPHORS),
            latest(table.is_person, table.is_person | unknown_name, _PEOPLE),
            latest(table.is_person, table.is_person & table.is_name, _SALIENT_FOR_NAMES),
            latest(anaphoric, table.is_subject, _SALIENT_FOR_NAMES),
            np.stack([quoted, table.quoted_speaker[quoted]], axis=1),
            np.stack([askers, np.full(len(askers), topic_of(table))], axis=1)[
                askers > topic_of(table)
            ],
        ]
        mention, antecedent = np.concatenate(parts).T
        # A speaker who chose its own quoted 나 would be cut off from its earlier mentions.
        is_own_speech = table.is_deictic[antecedent] & (table.quoted_speaker[antecedent] == mention)
        keys, rows = np.unique(
            mention * table.size + table.size - 1 - antecedent, return_inverse=True
        )
        kept = np.ones(len(keys), dtype=bool)
        kept[rows[is_own_speech]] = False
        match = np.zeros(len(keys), dtype=np.int64)
        weakest_first = np.argsort(-matches, kind="stable")
        match[rows[weakest_first]] = matches[weakest_first]
        self.mention, nearness = np.divmod(keys[kept], table.size)
        self.antecedent = table.size - 1 - nearness
        same_text = table.text[self.mention] == table.text[self.antecedent]
        self.match = np.where(same_text, Match.SAME_TEXT, match[kept])

    def best(self, scores: np.ndarray) -> np.ndarray:
        """For each mention that has pairs, its best pair; the nearest wins a tie."""
        order = np.lexsort((-scores, self.mention))
        return order[np.diff(self.mention, prepend=-1) > 0]


def topic_of(table: MentionTable) -> int:
    """What the text is about: its first subject or topic. In an article that is its title."""
    return int(table.is_subject.argmax())
