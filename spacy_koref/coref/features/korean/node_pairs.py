"""The pairs of nodes worth scoring, and their cues. Their number grows linearly with the text."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ....korean.reference.places import Role
from ....words import binned
from .nodes import NOBODY, Nodes
from .wording import match_words

_NEAREST, _SUBJECTS, _OPENING, _FOLLOWING = 22, 8, 3, 6
_OTHER_SPEAKERS = 3
_TURN_REACH = 40
_BLOCK_PAIRS = 8192  # bounds the memory of a long Doc's cues
# How many values each cue may take, with room to spare. Saved weights depend on the order.
# With the resolver's own, they are numbered in one byte.
PAIR_CUES = {
    "roles": 25,
    "nodes apart": 12,
    "sentences apart": 8,
    "lines apart": 4,
    "words apart": 7,
    "subjects between": 5,
    "topics between": 4,
    "actors between": 4,
    "quotations between": 5,
    "voices": 8,
    "speakers": 12,
    "speaker's name": 4,
    "nesting": 3,
    "syntax": 5,
    "match": 12,
    "same words": 8,
    "names": 4,
    "letters of the later": 5,
    "letters of the earlier": 5,
    "shared ending": 4,
    "gender": 3,
    "category": 3,
    "number and case": 4,
}
TRAITS = {
    "role": 5,
    "kind": 16,
    "category": 8,
    "gender": 8,
    "plural": 2,
    "case": 16,
    "quoted": 2,
    "turns": 3,
    "repeats": 5,
    "length": 5,
    "named speaker": 3,
}


class Pairs(NamedTuple):
    """Sorted by `node`. The `other` node is earlier, unless `node` is a quotation."""

    node: np.ndarray
    other: np.ndarray
    cues: np.ndarray  # (pairs, cues): rows of one table


def node_traits(nodes: Nodes) -> np.ndarray:
    """(nodes, traits): rows of one table."""
    wording = nodes.wording
    repeats = np.bincount(wording.text)[wording.text] * nodes.is_mention
    traits = {
        "role": nodes.role,
        "kind": wording.kind,
        "category": wording.category,
        "gender": wording.gender,
        "plural": wording.plural,
        "case": wording.case,
        "quoted": nodes.is_quoted,
        "turns": np.full(nodes.size, nodes.setting.has_turns * min(nodes.speaker_count - 1, 2)),
        "repeats": binned(repeats, [1, 2, 3, 6]),
        "length": binned(nodes.end - nodes.start, [2, 3, 5, 12]),
        "named speaker": _compare(wording.named_speaker + 1, nodes.speaker + 1),
    }
    return _as_rows(traits, TRAITS)


def pair_nodes(nodes: Nodes) -> Pairs:
    around = _speakers_around(nodes)
    node, other, matches = _choose_pairs(nodes, around)
    table = np.empty((len(node), len(PAIR_CUES)), dtype=np.uint8)
    for start in range(0, len(node), _BLOCK_PAIRS):
        rows = slice(start, start + _BLOCK_PAIRS)
        pairs = nodes, node[rows], other[rows]
        cues = _place_cues(*pairs, around) | _wording_cues(*pairs) | {"match": matches[rows]}
        table[rows] = _as_rows(cues, PAIR_CUES)
    return Pairs(node, other, table)


def _choose_pairs(nodes: Nodes, around: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pair's two nodes, and how their words match."""
    mentions = nodes.is_mention.nonzero()[0]
    recalled = match_words([nodes.referents[row] for row in mentions.tolist()])
    recalled[:, :2] = mentions[recalled[:, :2]]
    recalled = recalled[recalled[:, 2].argsort(kind="stable")]  # the strongest match stays
    node, other = _nearby(nodes, around)
    keys = np.concatenate([recalled[:, 0] * nodes.size + recalled[:, 1], node * nodes.size + other])
    keys, first = np.unique(keys, return_index=True)
    matches = np.concatenate([recalled[:, 2], 0 * node])[first]
    node, other = np.divmod(keys, nodes.size)
    # A quotation is the antecedent only of what is quoted, and is not spoken by its own words.
    is_kept = ~nodes.is_quotation[other] | nodes.is_quotation[node] | nodes.is_quoted[node]
    is_kept &= (other < node) | (nodes.start[other] >= nodes.end[node])
    return node[is_kept], other[is_kept], matches[is_kept]


def _as_rows(columns: dict[str, np.ndarray], sizes: dict[str, int]) -> np.ndarray:
    table = np.array([columns[name] for name in sizes], dtype=np.uint8).T
    return table + np.array([0, *accumulate(sizes.values())][:-1], dtype=np.uint8)


def _speakers_around(nodes: Nodes) -> np.ndarray:
    """For each turn: its speaker, the others who spoke last, and those who speak next."""
    speakers, rows = nodes.setting.turn_speakers, []
    for turn, own in enumerate(speakers):
        row = [own]
        before = speakers[max(turn - _TURN_REACH, 0) : turn][::-1]
        for side in (before, speakers[turn : turn + _TURN_REACH]):
            others = [speaker for speaker in dict.fromkeys(side) if speaker != own]
            row += [*others, *[NOBODY] * _OTHER_SPEAKERS][:_OTHER_SPEAKERS]
        rows.append(row)
    return np.array(rows)


def _nearby(nodes: Nodes, around: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rows = np.arange(nodes.speaker_count, nodes.size)

    def latest(chosen: np.ndarray, before: np.ndarray, count: int) -> np.ndarray:
        padded = np.concatenate([[NOBODY] * count, chosen])
        return padded[chosen.searchsorted(before)[:, None] + np.arange(count)]

    salient = (nodes.is_subject | nodes.is_person).nonzero()[0]
    opening = nodes.is_subject.nonzero()[0][:_OPENING]
    spoken = (nodes.is_mention & ~nodes.is_quoted).nonzero()[0]
    following = nodes.token[spoken].searchsorted(nodes.end[rows])[:, None] + np.arange(_FOLLOWING)
    spoken = np.concatenate([spoken, [NOBODY] * _FOLLOWING])
    others = np.concatenate(
        [
            around[nodes.turn[rows]],
            nodes.wording.named_speaker[rows, None],
            nodes.voice[rows, None],
            latest(rows, rows, _NEAREST),
            latest(salient, rows - _NEAREST, _SUBJECTS),
            np.where(opening < rows[:, None], opening, NOBODY),
            np.where(nodes.is_quotation[rows, None], spoken[following], NOBODY),
        ],
        axis=1,
    )
    row, column = (others != NOBODY).nonzero()
    return rows[row], others[row, column]


def _compare(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """0 where either is unknown, which is 0; 1 where they agree; 2 where they differ."""
    return (np.minimum(first, second) > 0) << (first != second)


def _place_cues(
    nodes: Nodes, node: np.ndarray, other: np.ndarray, around: np.ndarray
) -> dict[str, np.ndarray]:
    is_place = other >= nodes.speaker_count
    earlier, later = np.minimum(node, other), np.maximum(node, other)
    # What is counted between a node and a speaker is 0.
    first, last = earlier * is_place, later * is_place
    inner = np.maximum(last - 1, first)

    def apart(positions: np.ndarray, edges: list[int]) -> np.ndarray:
        return binned(positions[last] - positions[first], edges)

    def between(flags: np.ndarray, most: int) -> np.ndarray:
        totals = flags.cumsum()
        return np.minimum(totals[inner] - totals[first], most)

    is_told = ~nodes.is_quoted
    is_predicate = nodes.role == Role.PREDICATE.value
    is_actor = is_told & ((nodes.is_subject & nodes.is_person) | is_predicate)
    steps = binned(node - other, [-8, 0, 2, 3, 4, 6, 9, 14, 23, 60]) + 1
    is_quoted = nodes.is_quoted[node]
    voices = 2 * is_quoted + nodes.is_quoted[other]
    voices[is_quoted & (nodes.quotation[node] == nodes.quotation[other])] = 4
    voices[nodes.voice[node] == other] = 5
    turns = around[nodes.turn[node]] == nodes.speaker[other][:, None]
    rank = np.where(turns.any(axis=1), turns.argmax(axis=1), turns.shape[1])
    named = nodes.wording.named_speaker
    names = _compare(named[node] + 1, np.where(is_place, named[other], other) + 1)
    names[named[other] == nodes.speaker[node]] = 3
    # A quotation is placed where it opens, but its speaker may follow where it closes.
    word = nodes.setting.survey.word_of[np.maximum(nodes.end - 1, 0)]
    opening, closing, theirs = nodes.word[node], word[node], word[other]
    gap = np.where(other > node, theirs - closing, opening - theirs)
    start, governor, their_governor = nodes.start[node], nodes.governor[node], nodes.governor[other]
    syntax = 4 * (governor == theirs)
    syntax[their_governor == closing] = 3
    syntax[their_governor == governor] = 2
    syntax[their_governor == opening] = 1
    return {
        "roles": len(Role) * nodes.role[node] + nodes.role[other],
        "nodes apart": steps * is_place,
        "sentences apart": apart(nodes.sentence, [1, 2, 3, 4, 6, 10, 30]),
        "lines apart": apart(nodes.line, [1, 2, 4]),
        "words apart": binned(gap, [1, 2, 4, 8, 16, 40]) * is_place,
        "subjects between": between(nodes.is_subject, 4),
        "topics between": between(nodes.is_topic & is_told, 3),
        "actors between": between(is_actor, 3),
        "quotations between": between(nodes.is_quotation, 4),
        "voices": voices,
        "speakers": np.where(is_place, np.minimum(rank, 3), 4 + rank),
        "speaker's name": names,
        "nesting": ((other < node) & (start < nodes.end[other])) << (start <= nodes.start[other]),
        "syntax": syntax * is_place,
    }


def _wording_cues(nodes: Nodes, node: np.ndarray, other: np.ndarray) -> dict[str, np.ndarray]:
    wording, are_mentions = nodes.wording, nodes.is_mention[node] & nodes.is_mention[other]

    def same(column: np.ndarray) -> np.ndarray:
        return (column[node] == column[other]) & are_mentions

    def compared(column: np.ndarray) -> np.ndarray:
        return _compare(column[node], column[other])

    forms = nodes.setting.survey.forms[nodes.token]
    leaning = np.where(wording.gender > 0, 2 - wording.gender % 2, 0)
    names = compared(wording.name)
    later, earlier, ending = letters = np.zeros((3, len(node)), dtype=np.uint8)
    letters[:, are_mentions] = _shared_letters(
        nodes.letters[node[are_mentions]], nodes.letters[other[are_mentions]]
    )
    return {
        "same words": 4 * same(wording.text) + 2 * same(wording.head) + same(forms),
        "names": names + ((names == 2) & same(wording.surname)),
        "letters of the later": later,
        "letters of the earlier": earlier,
        "shared ending": ending,
        "gender": compared(leaning),
        "category": compared(wording.category),
        "number and case": 2 * same(wording.plural) + same(wording.case),
    }


def _shared_letters(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, ...]:
    """How much of each is in the other, from 0 to 4, and how many last letters agree, up to 3."""
    both = np.ascontiguousarray([first.T, second.T])  # pairs last, where it vectorises
    is_letter = both > 0
    equal = (both[0, :, None] == both[1]) & is_letter[1]
    found = np.array([equal.any(axis=1), equal.any(axis=0)]).sum(axis=1)
    shares = binned(found / np.maximum(is_letter.sum(axis=1), 1), [0.01, 0.4, 0.7, 0.99])
    return *shares, equal[0, 0] * (1 + equal[1, 1] * (1 + equal[2, 2]))
