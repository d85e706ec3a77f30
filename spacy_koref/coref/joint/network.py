"""Finds the places that refer to someone, and lets each choose an earlier one, or none."""

from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from spacy.util import registry
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, relu

from ...annotation.references import ENTITY_TYPES
from ...encoders.discourse import UNKNOWN, Reading
from ...glue.model import TaskModel, Tok2Vec, task_model
from ...glue.shim import Precision
from ...nn.linear import Linear
from ...nn.linker import FIRST_REFERENCE, NOT_A_REFERENCE, OWN_CHOICES, Choices, Linker
from ...nn.mention_finder import Edges, MentionFinder
from ...nn.sequences import offsets_of, take
from ..features.korean.node_pairs import PAIR_CUES, TRAITS, Pairs, node_traits, pair_nodes
from ..features.korean.nodes import Nodes, Setting
from .gold import NO_ENTITY, Gold

_LEAST_LIKELY = 0.04  # a place below this is not linked
_MOST_PLACES = 0.3  # for each token, while the finder is still learning
_SIDE_WEIGHT = 0.3
_LIKENESS = [-0.9, 0.0, 0.1, 0.2, 0.3, 0.4, 0.55, 0.7, 0.9]  # where cosines are cut into cues


@registry.architectures("spacy_koref.JointResolver.v1")
def build_joint_resolver(
    tok2vec: Tok2Vec,
    width: int = 256,
    depth: int = 2,
    pair_width: int = 96,
    rounds: int = 2,
    meaning_width: int = 96,
    dropout: float = 0.25,
    precision: Precision = "auto",
) -> TaskModel:
    """Korean chains, dropped subjects and the speakers of quotations, from one network.

    width, depth: of the BiLSTM that reads the document a word at a time.
    pair_width: of the hidden layer that scores a pair.
    rounds: how often pairs are scored. A later round knows the entities that the last one found.
    meaning_width: how many of the encoder's last columns are compared to tell that two mentions
        mean much the same, as 어선 and 배 do: `MorphemeEncoder`'s `passed_width`.
    """
    if min(rounds, depth, meaning_width) < 1:
        raise ValueError("rounds, depth and meaning_width must be at least 1.")
    factory = partial(
        JointNetwork,
        width=width,
        depth=depth,
        pair_width=pair_width,
        rounds=rounds,
        meaning_width=meaning_width,
        dropout=dropout,
    )
    model = task_model("joint_resolver", tok2vec, factory, precision)
    model.attrs["is_joint"] = True
    return model


class Document(NamedTuple):
    setting: Setting
    is_required: np.ndarray  # the places that are linked however unlikely they seem


class Resolution(NamedTuple):
    """Each array has a row for each node, but `links`, which has one for each pair."""

    nodes: Nodes
    pairs: Pairs
    links: np.ndarray  # the probability that the pair is the node's choice
    is_reference: np.ndarray  # the probability that the node is in a chain
    is_mention: np.ndarray  # the highest probability that a scope gives it
    names: np.ndarray  # (nodes, REACH), as `Edges.names`, in probabilities


class _Graph(NamedTuple):
    """The nodes of a batch: those of each Doc in turn."""

    rows: np.ndarray  # the places that were kept
    edges: Edges  # of those
    source: np.ndarray  # each node's number among `rows`, and past their end for a speaker
    nodes: list[Nodes]
    pairs: list[Pairs]
    choices: Choices
    vectors: Tensor


class JointNetwork(nn.Module):
    """`main_scope` is the scope whose mentions are linked, or None for those of any."""

    def __init__(
        self,
        *,
        input_width: int,
        scopes: int,
        main_scope: int | None,
        width: int,
        depth: int,
        pair_width: int,
        rounds: int,
        meaning_width: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.finder = MentionFinder(
            input_width=input_width, scopes=scopes, width=width, depth=depth, dropout=dropout
        )
        node_width = self.finder.place_width
        self.to_node = Linear(node_width + 2 * self.finder.token_width, node_width)
        self.traits = nn.EmbeddingBag(sum(TRAITS.values()), node_width, mode="sum")
        nn.init.normal_(self.traits.weight, std=0.1)
        self.norm = nn.LayerNorm(node_width)
        self.to_type = Linear(node_width, len(ENTITY_TYPES))
        self.linker = Linker(
            node_width=node_width,
            width=pair_width,
            cue_rows=sum(PAIR_CUES.values()) + 2 * (len(_LIKENESS) + 1),
            rounds=rounds,
            dropout=dropout / 2,
        )
        self.main_scope, self.meaning_width = main_scope, meaning_width

    def forward(self, places: Tensor, first: Tensor, inside: Tensor, traits: Tensor) -> Tensor:
        """A node's vector, from its place's, its first token's and the mean of its tokens."""
        inputs = torch.cat([places, first, inside], dim=1)
        return self.norm(relu(self.to_node(inputs) + self.traits(traits)))

    def predict(self, vectors: list[Tensor], inputs: list[Document]) -> list[Resolution]:
        reading = Reading(self.finder, vectors, [each.setting.survey for each in inputs])
        is_required = np.concatenate([each.is_required for each in inputs])
        rows = np.flatnonzero(is_required | (self._likelihood(reading) > _LEAST_LIKELY))
        graph = self._connect(reading, vectors, inputs, rows)
        choices = self.linker(graph.vectors, graph.choices)[-1].softmax(dim=1)
        links = choices[graph.choices.node, graph.choices.column].cpu().numpy()
        columns = [
            1 - choices[:, NOT_A_REFERENCE],
            take(
                _with_blank_row(take(reading.scores, rows)[:, :-1].amax(1).sigmoid()), graph.source
            ),
            take(_with_blank_row(graph.edges.names.sigmoid()), graph.source),
        ]
        node_cuts = np.cumsum([nodes.size for nodes in graph.nodes])[:-1]
        pair_cuts = np.cumsum([len(pairs.node) for pairs in graph.pairs])[:-1]
        by_doc = [np.split(column.cpu().numpy(), node_cuts) for column in columns]
        parts = zip(graph.nodes, graph.pairs, np.split(links, pair_cuts), *by_doc)
        return [Resolution(*part) for part in parts]

    def loss(self, vectors: list[Tensor], inputs: list[Document], golds: list[Gold]) -> Tensor:
        reading = Reading(self.finder, vectors, [each.setting.survey for each in inputs])
        likelihood = self._likelihood(reading)
        most = int(_MOST_PLACES * sum(map(len, vectors)))
        least = max(_LEAST_LIKELY, np.sort(likelihood)[-most:][0] if len(likelihood) else 0)
        entities = np.concatenate([gold.entities for gold in golds])
        is_required = np.concatenate([each.is_required for each in inputs]) | (entities >= 0)
        rows = np.flatnonzero((is_required | (likelihood > least)) & (entities != UNKNOWN))
        graph = self._connect(reading, vectors, inputs, rows)

        names = reading.index(np.concatenate([gold.names for gold in golds])[rows]).float()
        types = np.append(np.concatenate([gold.types for gold in golds])[rows], UNKNOWN)
        side = binary_cross_entropy_with_logits(
            graph.edges.names, names.clamp(min=0), (names != UNKNOWN).float(), reduction="sum"
        ) + cross_entropy(
            self.to_type(graph.vectors).float(),
            reading.index(types[graph.source]),
            ignore_index=UNKNOWN,
            reduction="sum",
        )
        found = reading.loss([gold.marked for gold in golds], rows, graph.edges)
        return found + _SIDE_WEIGHT * side + self._link_loss(graph, entities[rows], golds)

    def _likelihood(self, reading: Reading) -> np.ndarray:
        scores = reading.scores.detach().sigmoid().cpu().numpy()
        main = scores[:, :-1].max(axis=1) if self.main_scope is None else scores[:, self.main_scope]
        return np.where(reading.places.is_mention, main, scores[:, -1])

    def _connect(
        self, reading: Reading, vectors: list[Tensor], inputs: list[Document], rows: np.ndarray
    ) -> _Graph:
        edges = reading.edges(rows)
        starts = reading.starts(rows, edges.starts[:, :, self.main_scope or 0])
        tables, sources = [], []
        cuts = rows.searchsorted(reading.place_offsets[1:])
        for number, own in enumerate(np.split(np.arange(len(rows)), cuts)):
            setting = inputs[number].setting
            places = setting.survey.places.select(rows[own] - reading.place_offsets[number])
            tables.append(Nodes(setting, places, starts[own] - reading.token_offsets[number]))
            sources += [np.full(len(setting.speakers), len(rows)), own]
        source, pairs = np.concatenate(sources), [pair_nodes(nodes) for nodes in tables]
        offsets = offsets_of(np.array([nodes.size for nodes in tables]))
        node = np.concatenate([each.node + offset for each, offset in zip(pairs, offsets)])
        other = np.concatenate([each.other + offset for each, offset in zip(pairs, offsets)])
        column = OWN_CHOICES + np.arange(len(node)) - node.searchsorted(node)
        cues = np.concatenate([each.cues for each in pairs])

        tokens, lengths = reading.states.tokens, reading.places.end[rows] - starts
        owners = np.repeat(np.arange(len(rows)), lengths)
        within = np.arange(len(owners)) + (starts - offsets_of(lengths))[owners]

        def summed(table: Tensor) -> Tensor:
            zeros = table.new_zeros(len(rows), table.shape[1])
            return zeros.index_add(0, reading.index(owners), take(table, within))

        meanings = torch.cat([each[:, -self.meaning_width :] for each in vectors]).detach()
        heads = take(meanings, reading.places.end[rows] - 1)
        are_mentions = np.concatenate(
            [n.is_mention[p.node] & n.is_mention[p.other] for n, p in zip(tables, pairs)]
        )
        compared = source[node[are_mentions]], source[other[are_mentions]]
        likeness = np.zeros((len(node), 2), dtype=cues.dtype)
        likeness[are_mentions] = np.stack(
            [_likeness(each, *compared) for each in (heads, summed(meanings))], axis=1
        )
        likeness += sum(PAIR_CUES.values()) + np.array([0, len(_LIKENESS) + 1], dtype=cues.dtype)
        choices = Choices(*map(reading.index, (node, other, column, np.hstack([cues, likeness]))))
        inside = summed(tokens)
        parts = (
            take(reading.vectors, rows),
            take(tokens, starts),
            inside / reading.index(lengths)[:, None],
        )
        traits = reading.index(np.concatenate([node_traits(nodes) for nodes in tables])).long()
        found = self(*(take(_with_blank_row(part), source) for part in parts), traits)
        return _Graph(rows, edges, source, tables, pairs, choices, found)

    def _link_loss(self, graph: _Graph, kept: np.ndarray, golds: list[Gold]) -> Tensor:
        """Any choice that the corpus allows is right. What it leaves unknown is not a choice."""
        is_speaker = graph.source == len(kept)
        entities = np.append(kept, UNKNOWN)[graph.source]
        entities[is_speaker] = np.concatenate([gold.speakers for gold in golds])
        is_complete = np.repeat([g.is_complete for g in golds], [n.size for n in graph.nodes])
        node, other, column = (each.cpu().numpy() for each in graph.choices[:3])
        rounds = self.linker(graph.vectors, graph.choices)
        is_right, is_open = np.zeros((2, *rounds[0].shape), dtype=bool)
        is_same = entities[node] == entities[other]
        is_right[node, column] = is_same & ((entities[node] >= 0) | ~is_complete[node])
        is_open[node, column], is_open[:, :OWN_CHOICES] = entities[other] != UNKNOWN, True
        is_first = (entities >= 0) & ~is_right.any(axis=1)
        # A corpus of another scope also marks what would be in none of our chains.
        is_right[:, NOT_A_REFERENCE] = (entities == NO_ENTITY) | (is_first & ~is_complete)
        is_right[:, FIRST_REFERENCE] = is_first | ((entities == NO_ENTITY) & ~is_complete)
        scored = np.flatnonzero(~is_speaker)
        masks = [torch.as_tensor(~m[scored], device=rounds[0].device) for m in (is_open, is_right)]
        total = rounds[0].new_zeros(())
        for scores in rounds:
            everything, right = (
                take(scores, scored).masked_fill(m, -1e4).logsumexp(1) for m in masks
            )
            total = total + (everything - right).sum() * (1 if scores is rounds[-1] else 0.5)
        return total


def _likeness(meanings: Tensor, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    units = nn.functional.normalize(meanings.float(), dim=1).cpu().numpy()
    blocks = range(0, len(first) + 1, 4096)
    cosines = [
        np.einsum("ij,ij->i", units[first[n : n + 4096]], units[second[n : n + 4096]])
        for n in blocks
    ]
    return np.digitize(np.concatenate(cosines), _LIKENESS)


def _with_blank_row(table: Tensor) -> Tensor:
    return torch.cat([table, table.new_zeros(1, *table.shape[1:])])
