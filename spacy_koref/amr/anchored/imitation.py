"""Teaching one parser another's probabilities. The two share their lexicon and their labels.

A teacher's finished graphs teach less than the corpus alone: they hide every doubt.
"""

from typing import NamedTuple

import numpy as np
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ...nn.sequences import as_index, offsets_of, take
from ..sentence import Sentence
from .candidates import NAME_RULE
from .concepts import ConceptScores, RunBatch, per_token
from .model import AnchoredParser, Member, PairVotes, RunVotes
from .relations import NodeBatch
from .spelling import MAX_NAME_TOKENS


class Advice(NamedTuple):
    sentence: Sentence
    runs: RunVotes
    pairs: PairVotes


def advise(
    teacher: AnchoredParser, vectors: Tensor, sentences: list[Sentence]
) -> list[Advice | None]:
    """None for a sentence in which the teacher finds no node."""
    return [
        pairs and Advice(sentence, runs, pairs)
        for sentence, (runs, _, pairs) in zip(sentences, teacher.vote(vectors, sentences))
    ]


def imitation_loss(student: AnchoredParser, vectors: Tensor, advice: list[Advice]) -> Tensor:
    encoded = student.encode(vectors, [each.sentence for each in advice])
    runs = RunBatch([each.runs.inputs for each in advice])
    nodes = NodeBatch([each.pairs.inputs for each in advice], offsets_of(runs.lengths))
    tables = [np.concatenate(column) for column in zip(*(each.runs.tables for each in advice))]
    loss = vectors.new_zeros(())
    if student.scout is not None:
        loss = loss + student.scout.loss(encoded[0], _size_chances(runs, tables[0]))
    for member, states in zip(student.members, encoded):
        loss = loss + _concept_loss(member.concepts(states, runs), runs, tables)
        loss = loss + _relation_loss(member, states, nodes, [each.pairs for each in advice])
    return loss / len(student.members)


def _size_chances(runs: RunBatch, chances: np.ndarray) -> np.ndarray:
    table = np.zeros((runs.lengths.sum(), MAX_NAME_TOKENS + 1), dtype=np.float32)
    table[runs.extents[:, 0], runs.sizes] = np.bincount(runs.runs, chances)
    table[:, 0] = np.maximum(1 - table.sum(axis=1), 0)
    return table


def _concept_loss(scores: ConceptScores, runs: RunBatch, tables: list[np.ndarray]) -> Tensor:
    like = scores.candidates
    wanted = ConceptScores(*(as_index(table, like) for table in tables))
    # Each token chooses among its candidates, so a candidate counts once for each of its tokens.
    chosen = like * wanted.candidates * as_index(runs.sizes[runs.runs], like)
    loss = per_token(like.exp(), runs).log1p().sum() - chosen.sum()
    loss = loss + binary_cross_entropy_with_logits(scores.implied, wanted.implied, reduction="sum")
    names = np.flatnonzero(runs.rules == NAME_RULE)
    for own, theirs in ((scores.types, wanted.types), (scores.wiki, wanted.wiki)):
        weighed = take(theirs, runs.runs[names]) * take(wanted.candidates, names)[:, None]
        loss = loss + cross_entropy(take(own, runs.runs[names]), weighed, reduction="sum")
    return loss


def _relation_loss(
    member: Member, states: Tensor, nodes: NodeBatch, votes: list[PairVotes]
) -> Tensor:
    """A pair that the teacher did not vote on has no chance."""
    places = zip(votes, nodes.counts, offsets_of(nodes.counts**2))
    rows = np.concatenate([start + own.pairs @ (count, 1) for own, count, start in places])
    columns = zip(*(own.tables for own in votes))
    parents, links, roles = (as_index(np.concatenate(column), states) for column in columns)
    scores = member.relations(states, nodes)
    all_links = links.new_zeros(len(scores.links)).index_copy(0, as_index(rows, links), links)
    weights = (parents + links) / 2 * as_index(nodes.children[rows] != nodes.parents[rows], links)
    role_scores = member.relations.roles(take(scores.hidden, rows)).float()
    return (
        -(take(scores.parents, rows) * parents).sum()
        + binary_cross_entropy_with_logits(scores.links, all_links, reduction="sum") / 2
        + cross_entropy(role_scores, roles * weights[:, None], reduction="sum")
    )
