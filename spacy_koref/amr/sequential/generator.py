"""Training and search for a parser that writes a graph node by node."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from ...nn.sequences import as_index, length_buckets, offsets_of, padded_rows, take
from ..embedding import UNKNOWN
from ..graph import Edge, Graph
from ..network import GraphParser
from ..sentence import Sentence
from .inventory import END, Inventory, Source
from .layers import (
    HIDDEN,
    History,
    Memory,
    MorphemeInput,
    NodeInput,
    PointerGenerator,
    RoleScorer,
)
from .search import Hypothesis, beam_search
from .steps import Step, assemble, linearize

_training_source = lru_cache(maxsize=20_000)(Source)


class Decisions(NamedTuple):
    """What a parser makes of each position. Row t of the first four decides step t."""

    states: Tensor  # (sentences, positions, width)
    attention: Tensor  # (sentences, positions, tokens)
    earlier: Tensor | None  # (sentences, positions, steps): which step to repeat
    arcs: Tensor  # (sentences, child step, parent step): probabilities
    children: Tensor  # (sentences, steps, width): what the role scorer reads of each end
    parents: Tensor


class NodeGenerator(GraphParser):
    """A subclass supplies `contextualize`, `decide` and `arc_loss`."""

    def __init__(
        self,
        inventory: Inventory,
        input_width: int,
        width: int,
        *,
        repeats: bool,
        beam_width: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.inventory = inventory
        self.morphemes = MorphemeInput(inventory, input_width, width, dropout)
        self.nodes = NodeInput(inventory, width, dropout)
        self.generator = PointerGenerator(inventory, width, repeats=repeats)
        self.roles = RoleScorer(width, len(inventory.roles))
        self.repeats, self.beam_width, self.dropout = repeats, beam_width, dropout

    def contextualize(
        self, tokens: Tensor, lengths: np.ndarray, bias: Tensor
    ) -> tuple[Tensor, Tensor]:
        """From tokens end to end to the `states` and `summary` of a `Memory`."""
        raise NotImplementedError

    def decide(self, memory: Memory, history: History, *, only_last: bool) -> Decisions:
        """With `only_last`, only the first three are read, and only at their last position."""
        raise NotImplementedError

    def arc_loss(self, decisions: Decisions, is_arc: Tensor, is_step: Tensor) -> Tensor:
        """is_arc is shaped like `decisions.arcs`; is_step is (sentences, positions)."""
        raise NotImplementedError

    def sentence_loss(
        self, vectors: Tensor, sentences: list[Sentence], graphs: list[Graph]
    ) -> Tensor:
        tokens = self.morphemes(vectors, sentences)
        lengths = np.array([len(sentence) for sentence in sentences])
        rows = tokens.split(lengths.tolist())
        losses = []
        for bucket in length_buckets(lengths, slack=160):
            sources = [_training_source(self.inventory, sentences[i]) for i in bucket]
            memory = self._remember(torch.cat([rows[i] for i in bucket]), sources)
            losses.append(self._loss(memory, [graphs[i] for i in bucket]))
        return torch.stack(losses).sum()

    def parse(self, vectors: Tensor, sentences: list[Sentence]) -> list[Graph]:
        sources = [Source(self.inventory, sentence) for sentence in sentences]
        memory = self._remember(self.morphemes(vectors, sentences), sources)
        limits = [3 * len(sentence) // 2 + 6 for sentence in sentences]
        steps = beam_search(partial(self._expand, memory), limits, self.beam_width)
        # Edges do not feed back into the choice of nodes, so one more pass gives them all.
        decisions = self.decide(memory, self.nodes(memory, steps), only_last=False)
        return [self._graph(decisions, row, sources[row], steps[row]) for row in range(len(steps))]

    def _remember(self, tokens: Tensor, sources: list[Source]) -> Memory:
        lengths = np.array([len(source.copies) for source in sources])
        rows, mask = padded_rows(offsets_of(lengths), lengths)
        bias = torch.where(as_index(mask, tokens), 0.0, HIDDEN)[:, None]
        copies = as_index(np.concatenate([source.numbers for source in sources])[rows], tokens)
        states, summary = self.contextualize(tokens, lengths, bias)
        return Memory(sources, states, bias, summary, copies)

    def _loss(self, memory: Memory, graphs: list[Graph]) -> Tensor:
        golds = [linearize(graph, repeat=self.repeats) for graph in graphs]
        history = self.nodes(memory, [steps for steps, _ in golds])
        decisions = self.decide(memory, history, only_last=False)
        table = self.generator(memory, decisions.states, decisions.attention, decisions.earlier)
        first_repeat = max(len(source.labels) for source in memory.sources)
        wanted = np.full(table.shape[:2], -1)
        triples = []
        for row, (source, (steps, edges)) in enumerate(zip(memory.sources, golds)):
            wanted[row, : len(steps) + 1] = [
                source.labels[label] if repeats < 0 else first_repeat + repeats
                for label, repeats in [*steps, Step(END)]
            ]
            roles = self.inventory.roles
            triples += [(row, b, a, roles.index(role)) for a, role, b in edges if role in roles]
        targets = as_index(wanted, table)
        chosen = table.gather(2, targets.clamp(min=0)[:, :, None])[targets >= 0]
        rows, children, parents, numbers = as_index(np.array(triples, int).reshape(-1, 4), table).T
        is_arc = torch.zeros_like(decisions.arcs, dtype=torch.bool)
        is_arc[rows, children, parents] = True
        scores = self.roles(decisions.children[rows, children], decisions.parents[rows, parents])
        return (
            -(chosen + 1e-20).log().sum()
            + self.arc_loss(decisions, is_arc, targets >= 0)
            + cross_entropy(scores, numbers, reduction="sum")
        )

    def _expand(self, whole: Memory, alive: list[Hypothesis]) -> list[list[tuple[Step, float]]]:
        memory = whole.select([hypothesis.sentence for hypothesis in alive])
        history = self.nodes(memory, [hypothesis.steps for hypothesis in alive])
        states, attention, earlier, *_ = self.decide(memory, history, only_last=True)
        earlier = None if earlier is None else earlier[:, -1:]
        table = self.generator(memory, states[:, -1:], attention[:, -1:], earlier)[:, 0]
        table[:, UNKNOWN] = 0
        if not alive[0].steps:
            table[:, self.inventory.generated[END]] = 0
        first_repeat = max(len(source.labels) for source in memory.sources)
        best = table.topk(min(self.beam_width, table.shape[1]))
        options = []
        for source, (_, steps, _), numbers, values in zip(
            memory.sources, alive, best.indices.tolist(), best.values.tolist()
        ):
            found = []
            for number, value in zip(numbers, values):
                if value > 0 and number < first_repeat:
                    found.append((Step(source.labels.strings[number]), np.log(value)))
                elif value > 0 and (step := number - first_repeat) < len(steps):
                    label, repeats = steps[step]
                    found.append((Step(label, step if repeats < 0 else repeats), np.log(value)))
            options.append(found)
        return options

    def _graph(self, decisions: Decisions, row: int, source: Source, steps: list[Step]) -> Graph:
        arcs = decisions.arcs[row, : len(steps), : len(steps)].tril(-1)
        is_arc = arcs > 0.5
        if len(steps) > 1:  # the likeliest parent is always taken, so that the graph is connected
            is_arc[1:].scatter_(1, arcs[1:].argmax(dim=1, keepdim=True), True)
        children, parents = is_arc.nonzero().T
        scores = self.roles(decisions.children[row, children], decisions.parents[row, parents])
        roles = [self.inventory.roles[number] for number in scores.argmax(dim=1).tolist()]
        edges = list(map(Edge, parents.tolist(), roles, children.tolist()))
        spans = []
        for step, weights in zip(steps, decisions.attention[row].tolist()):
            tokens = source.tokens_of.get(step.label, range(len(source.copies)))
            token = max(tokens, key=weights.__getitem__)
            copied = [copy.span for copy in source.copies[token] if copy.label == step.label]
            spans.append(copied[0] if copied else (token, token + 1))
        graph = assemble(steps, edges, spans)
        return graph._replace(nodes=tuple(map(self.inventory.with_link, graph.nodes)))


def padded(tokens: Tensor, lengths: np.ndarray) -> Tensor:
    """Tokens end to end as (sentences, longest, width)."""
    return take(tokens, padded_rows(offsets_of(lengths), lengths)[0])


def causal_bias(positions: int, like: Tensor) -> Tensor:
    """(1, positions, positions), which hides from each position those after it."""
    return torch.full((1, positions, positions), HIDDEN, device=like.device).triu(1)
