"""The default parser: find the nodes in the sentence, then link them with its parse in hand."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np
import torch
from spacy.util import registry
from torch import Tensor, nn

from ...glue.model import TaskModel, Tok2Vec
from ...glue.shim import Precision
from ...nn.linear import Linear
from ...nn.recurrent import BiRNN
from ...nn.sequences import dropout, offsets_of
from ..embedding import TokenEmbedding
from ..graph import Graph
from ..network import GraphParser, amr_model
from ..sentence import Sentence
from .concepts import ConceptScorer, RunBatch, concept_loss, concept_probabilities
from .decoding import choose_edges, choose_nodes
from .inputs import make_lesson, read_nodes, read_runs
from .inventory import Inventory, learn_inventory
from .lexicon import Tables
from .relations import NodeBatch, RelationScorer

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
) -> TaskModel:
    """members: how many networks are trained side by side, and then vote.
    held_out: how often a training sentence is read without its own entries in the lexicon.
    node_threshold, edge_threshold: the probability above which a node, or a re-entrancy, is kept.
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
    )
    return amr_model("anchored_amr", tok2vec, factory, learn_inventory, precision)


class Member(nn.Module):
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
    ) -> None:
        super().__init__()
        self.inventory = Inventory(sets, lexicon)
        self.members = [make(self.inventory, input_width) for make in members]
        self.networks = nn.ModuleList(self.members)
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
        losses = []
        for member, states in zip(self.members, self._encode(vectors, sentences)):
            losses.append(concept_loss(member.concepts(states, runs), runs, lessons))
            if nodes:
                scores = member.relations(states, nodes)
                losses.append(member.relations.loss(scores, nodes, [lessons[i] for i in linked]))
        return torch.stack(losses).sum() / len(self.members)

    def parse(self, vectors: Tensor, sentences: list[Sentence]) -> list[Graph]:
        states = list(self._encode(vectors, sentences))
        found = self._find_nodes(states, sentences)
        graphs = [graph for graph, _ in found]
        if not (linked := [i for i, graph in enumerate(graphs) if graph.nodes]):
            return graphs
        inputs = [read_nodes(self.inventory, sentences[i], *found[i]) for i in linked]
        batch = NodeBatch(inputs, offsets_of(np.array([len(s) for s in sentences]))[linked])
        scorers = [member.relations for member in self.members]
        nodes = [scorer.read_nodes(own, batch) for scorer, own in zip(scorers, states)]
        # Most pairs are hopeless. One member tells which, and all vote on the rest.
        batch = batch.with_pairs(scorers[0].plausible_pairs(nodes[0], batch))
        votes = (scorer.probabilities(own, batch) for scorer, own in zip(scorers, nodes))
        sentence_of = np.repeat(np.arange(len(linked)), batch.counts)[batch.children]
        pairs = np.stack([batch.children, batch.parents], axis=1)
        pairs -= offsets_of(batch.counts)[sentence_of, None]
        counts = np.bincount(sentence_of)
        for index, own, tables in zip(linked, _parts(pairs, counts), _mean(votes, [counts] * 3)):
            roles = self.inventory.roles
            graphs[index] = choose_edges(graphs[index], own, tables, roles, self.edge_threshold)
        return graphs

    def _encode(self, vectors: Tensor, sentences: list[Sentence]) -> Iterator[Tensor]:
        features = self.members[0].embedding.number(sentences)  # they share one inventory
        lengths = np.array([len(sentence) for sentence in sentences])
        return (member.encode(vectors, features, lengths) for member in self.members)

    def _find_nodes(
        self, states: list[Tensor], sentences: list[Sentence]
    ) -> list[tuple[Graph, list[bool]]]:
        lexicon = self.inventory.lexicon
        inputs = [read_runs(self.inventory, sentence, lexicon) for sentence in sentences]
        batch = RunBatch(inputs)
        votes = (
            concept_probabilities(member.concepts(member_states, batch), batch)
            for member, member_states in zip(self.members, states)
        )
        sizes = [batch.candidate_counts, batch.lengths, batch.run_counts, batch.run_counts]
        return [
            choose_nodes(self.inventory, sentence, entry.candidates, tables, self.node_threshold)
            for sentence, entry, tables in zip(sentences, inputs, _mean(votes, sizes))
        ]


def _mean(votes: Iterator[Sequence[Tensor]], sizes: list[np.ndarray]) -> list[list[np.ndarray]]:
    """Average the members' tables, and give each sentence its rows of each."""
    totals, count = next(votes), 1
    for vote in votes:
        count += 1
        for total, table in zip(totals, vote):
            total += table
    means = (total.div_(count).cpu().numpy() for total in totals)
    return [list(tables) for tables in zip(*map(_parts, means, sizes))]


def _parts(table: np.ndarray, sizes: np.ndarray) -> list[np.ndarray]:
    return [table[start:end] for start, end in pairwise([0, *np.cumsum(sizes).tolist()])]
