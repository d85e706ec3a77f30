"""The default parser: find the nodes in the sentence, then link them with its parse in hand."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from spacy.util import registry
from torch import Tensor, nn

from ...glue.model import TaskModel, Tok2Vec
from ...glue.shim import Precision
from ...nn.linear import Linear
from ...nn.network import Network
from ...nn.recurrent import BiRNN
from ...nn.sequences import as_array, dropout, offsets_of, parts_of
from ..embedding import TokenEmbedding
from ..graph import Graph
from ..network import GraphParser, amr_model
from ..sentence import Sentence
from .concepts import ConceptScorer, RunBatch, concept_loss, concept_probabilities
from .decoding import choose_edges, choose_nodes
from .inputs import NodeInput, RunInput, make_lesson, read_nodes, read_runs
from .inventory import Inventory, learn_inventory
from .lexicon import Tables
from .relations import NodeBatch, RelationScorer
from .scout import RunScout
from .spelling import Extent

_FEATURE_WIDTH = 64


@registry.architectures("spacy_koref.AnchoredAMR.v1")
def build_anchored_amr(
    tok2vec: Tok2Vec,
    members: int = 1,
    width: int = 96,
    depth: int = 1,
    hidden_width: int = 96,
    dropout: float = 0.25,
    held_out: float = 0.9,
    node_threshold: float = 0.4,
    edge_threshold: float = 0.5,
    precision: Precision = "float32",
    scout: bool = False,
) -> TaskModel:
    """members: how many networks are trained side by side, and then vote.
    held_out: how often a training sentence is read without its own entries in the lexicon.
    node_threshold, edge_threshold: the probability above which a node, or a re-entrancy, is kept.
    scout: learn which runs are hopeless, and leave those unread.
    """
    if members < 1:
        raise ValueError(f"An AMR parser needs one member or more, not {members}.")
    if not all(0 <= share <= 1 for share in (held_out, node_threshold, edge_threshold)):
        raise ValueError("held_out, node_threshold and edge_threshold lie between 0 and 1.")
    member = partial(Member, width=width, depth=depth, hidden_width=hidden_width, dropout=dropout)
    factory = partial(
        AnchoredParser,
        members=[member] * members,
        held_out=held_out,
        node_threshold=node_threshold,
        edge_threshold=edge_threshold,
        scout_width=width if scout else 0,
    )
    return amr_model("anchored_amr", tok2vec, factory, learn_inventory, precision)


class RunVotes(NamedTuple):
    inputs: RunInput
    tables: list[np.ndarray]  # as `ConceptScores`, in probabilities


class PairVotes(NamedTuple):
    inputs: NodeInput
    pairs: np.ndarray  # the (child, parent) that have a chance
    tables: list[np.ndarray]  # as `RelationScorer.probabilities`


class Member(Network):
    def __init__(
        self,
        inventory: Inventory,
        input_width: int,
        *,
        width: int,
        depth: int,
        hidden_width: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.embedding = TokenEmbedding(
            inventory.token_features, _FEATURE_WIDTH, dropout=dropout / 2
        )
        self.mix = Linear(input_width + _FEATURE_WIDTH, width)
        self.norm = nn.LayerNorm(width)
        self.context = BiRNN(width, width, depth=depth, dropout=dropout)
        self.concepts = ConceptScorer(inventory, width, hidden_width, dropout)
        self.relations = RelationScorer(inventory, width, hidden_width, dropout)
        self.dropout = dropout

    def encode(self, vectors: Tensor, features: np.ndarray, lengths: np.ndarray) -> Tensor:
        """(tokens, input_width) gives (tokens, width)."""
        inputs = torch.cat([vectors, self.embedding(features)], dim=1)
        mixed = self.norm(self.mix(dropout(inputs, self.dropout, self.training)))
        states = self.context(mixed, lengths)
        return dropout(mixed / 2 + states, self.dropout, self.training)


class AnchoredParser(GraphParser):
    def __init__(
        self,
        *,
        input_width: int,
        sets: dict[str, list[str]],
        lexicon: Tables,
        members: list["partial[Member]"],
        held_out: float,
        node_threshold: float,
        edge_threshold: float,
        scout_width: int = 0,
    ) -> None:
        super().__init__()
        self.inventory = Inventory(sets, lexicon)
        self.members = [make(self.inventory, input_width) for make in members]
        self.networks = nn.ModuleList(self.members)
        self.scout = RunScout(scout_width) if scout_width else None  # reads the first member
        self.held_out = held_out
        self.node_threshold = node_threshold
        self.edge_threshold = edge_threshold

    def sentence_loss(
        self, vectors: Tensor, sentences: list[Sentence], graphs: list[Graph]
    ) -> Tensor:
        lessons = [
            make_lesson(self.inventory, sentence, graph, random.random() < self.held_out)
            for sentence, graph in zip(sentences, graphs)
        ]
        runs = RunBatch([lesson.runs for lesson in lessons])
        linked = [i for i, lesson in enumerate(lessons) if lesson.nodes]
        inputs = [lesson.nodes for lesson in lessons if lesson.nodes]
        nodes = NodeBatch(inputs, offsets_of(runs.lengths)[linked]) if linked else None
        losses, encoded = [], self.encode(vectors, sentences)
        if self.scout is not None:
            sizes = np.concatenate([lesson.sizes for lesson in lessons])
            losses.append(self.scout.loss(encoded[0], sizes))
        for member, states in zip(self.members, encoded):
            losses.append(concept_loss(member.concepts(states, runs), runs, lessons))
            if nodes:
                scores = member.relations(states, nodes)
                losses.append(member.relations.loss(scores, nodes, [lessons[i] for i in linked]))
        return torch.stack(losses).sum() / len(self.members)

    def parse(self, vectors: Tensor, sentences: list[Sentence]) -> list[Graph]:
        roles, threshold = self.inventory.roles, self.edge_threshold
        return [
            choose_edges(graph, votes.pairs, votes.tables, roles, threshold) if votes else graph
            for _, graph, votes in self.vote(vectors, sentences)
        ]

    def encode(self, vectors: Tensor, sentences: list[Sentence]) -> list[Tensor]:
        """Each member's states."""
        features = self.members[0].embedding.number(sentences)  # they share one inventory
        lengths = np.array([len(sentence) for sentence in sentences])
        return [member.encode(vectors, features, lengths) for member in self.members]

    def vote(
        self, vectors: Tensor, sentences: list[Sentence]
    ) -> list[tuple[RunVotes, Graph, PairVotes | None]]:
        """For each sentence: on its runs, the nodes that are chosen, and on their pairs."""
        states, lengths = self.encode(vectors, sentences), np.array([*map(len, sentences)])
        runs = self._vote_on_runs(states, sentences, lengths)
        found = [
            choose_nodes(
                self.inventory, each, own.inputs.candidates, own.tables, self.node_threshold
            )
            for each, own in zip(sentences, runs)
        ]
        pairs = {}
        if linked := [i for i, (graph, _) in enumerate(found) if graph.nodes]:
            inputs = [read_nodes(self.inventory, sentences[i], *found[i]) for i in linked]
            pairs = dict(
                zip(linked, self._vote_on_pairs(states, inputs, offsets_of(lengths)[linked]))
            )
        return [(runs[i], graph, pairs.get(i)) for i, (graph, _) in enumerate(found)]

    def _vote_on_runs(
        self, states: list[Tensor], sentences: list[Sentence], lengths: np.ndarray
    ) -> list[RunVotes]:
        plausible: Sequence[list[Extent] | None] = [None] * len(sentences)
        if self.scout is not None:
            plausible = self.scout.plausible_runs(states[0], lengths)
        inputs = [
            read_runs(self.inventory, sentence, self.inventory.lexicon, runs)
            for sentence, runs in zip(sentences, plausible)
        ]
        batch = RunBatch(inputs)
        votes = (
            concept_probabilities(member.concepts(member_states, batch), batch)
            for member, member_states in zip(self.members, states)
        )
        sizes = [batch.candidate_counts, batch.lengths, batch.run_counts, batch.run_counts]
        return [*map(RunVotes, inputs, _mean(votes, sizes))]

    def _vote_on_pairs(
        self, states: list[Tensor], inputs: list[NodeInput], token_starts: np.ndarray
    ) -> list[PairVotes]:
        batch, scorers = NodeBatch(inputs, token_starts), [each.relations for each in self.members]
        nodes = [scorer.read_nodes(own, batch) for scorer, own in zip(scorers, states)]
        # Most pairs are hopeless. One member tells which, and all vote on the rest.
        batch = batch.with_pairs(scorers[0].plausible_pairs(nodes[0], batch))
        votes = (scorer.probabilities(own, batch) for scorer, own in zip(scorers, nodes))
        sentence_of = np.repeat(np.arange(len(inputs)), batch.counts)[batch.children]
        pairs = np.stack([batch.children, batch.parents], axis=1)
        pairs -= offsets_of(batch.counts)[sentence_of, None]
        counts = np.bincount(sentence_of)
        return [*map(PairVotes, inputs, parts_of(pairs, counts), _mean(votes, [counts] * 3))]


def _mean(votes: Iterator[Sequence[Tensor]], sizes: list[np.ndarray]) -> list[list[np.ndarray]]:
    """Average the members' tables, and give each sentence its rows of each."""
    totals, count = next(votes), 1
    for vote in votes:
        count += 1
        for total, table in zip(totals, vote):
            total += table
    means = (as_array(total.div_(count)) for total in totals)
    return [list(tables) for tables in zip(*map(parts_of, means, sizes))]
