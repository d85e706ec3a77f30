"""The `koref_amr` component."""

from bisect import bisect_left
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..annotation import TokenIndex
from ..annotation.graphs import Record, Status, clear_records, get_records, set_record
from ..glue.pipe import TaskPipe
from ..korean.tokens.normalize import normalize
from ..words import sentence_starts
from .graph import Edge, Graph, Node, join
from .links import without_doubtful_links
from .names import find_name_concept, fold_names, unfold_names
from .network import LEARNER
from .notation import quote, read_graph, write_graph
from .repair import repair
from .sentence import Sentence, read_sentence

# Scoring is quadratic, so a longer sentence is parsed in windows whose roots are then joined.
MAX_TOKENS = 120
_READS = {"DEP": "a dependency parse", "ENT_IOB": "entities"}


class AMRParser(TaskPipe):
    """Gives every sentence a valid graph. Its labels are the roles of its training data."""

    task = "amr"
    cfg: dict[str, Any]

    def _learn_sizes(self, examples: list[Example]) -> dict[str, Any]:
        pairs = [pair for example in examples for pair in gold_pairs(example)]
        total = sum(len(get_records(example.reference)) for example in examples)
        self._report_unaligned("AMR graphs", total - len(pairs), len(pairs) and total)
        pairs = list(dict.fromkeys(pairs))  # a corpus may be repeated, but is counted once
        graphs = [graph for _, graph in pairs]
        self.cfg["labels"] = sorted({e.forward().role for graph in graphs for e in graph.edges})
        self.cfg["name_concept"] = find_name_concept(graphs)
        self.cfg["reads"] = [
            name for name in _READS if any(eg.predicted.has_annotation(name) for eg in examples)
        ]
        learn = self.model.attrs[LEARNER]
        return learn([sentence for sentence, _ in pairs], [fold_names(graph) for graph in graphs])

    def _prepare(self, doc: Doc) -> list[Sentence] | None:
        for name in self.cfg.get("reads", ()):
            if not doc.has_annotation(name) and doc.text.strip():
                self._warn_once(
                    f"The component '{self.name}' was trained on Docs that have {_READS[name]}, "
                    "and this one has none, so its graphs are worse."
                )
        return [window for span in _sentences(doc) for window in _windows(span)] or None

    def _prepare_gold(self, example: Example) -> tuple[list[Sentence], list[Graph]] | None:
        if not (pairs := gold_pairs(example)):
            return None
        return [sentence for sentence, _ in pairs], [fold_names(graph) for _, graph in pairs]

    def _annotate(self, doc: Doc, prediction: list[tuple[Sentence, Graph | None]] | None) -> None:
        clear_records(doc)
        windows = prediction or []
        starts = [sentence[0].position for sentence, _ in windows]
        for span in _sentences(doc):
            inside = windows[bisect_left(starts, span.start) : bisect_left(starts, span.end)]
            set_record(span, self._record(span, inside))

    def _record(self, span: Span, windows: list[tuple[Sentence, Graph | None]]) -> Record:
        status: Status = "parsed" if len(windows) == 1 else "windowed"
        parts = []
        for sentence, found in windows:
            graph = found and without_doubtful_links(found, sentence)
            graph = graph and repair(unfold_names(graph, self.cfg["name_concept"]))
            if graph is None:
                graph, status = _fallback(span.doc, sentence), "fallback"
            parts.append(_in_doc(graph, sentence))
        if not parts:
            return Record("(a1 / amr-empty)", "fallback")
        whole = parts[0] if len(parts) == 1 else join(parts, "and", "op")
        text, variables = write_graph(whole)
        alignments = {}
        for index, variable in variables.items():
            if extent := whole.nodes[index].span:
                tokens = span.doc[extent[0] : extent[1]]
                shift = span.start_char
                alignments[variable] = (tokens.start_char - shift, tokens.end_char - shift)
        return Record(text, status, alignments)


def _sentences(doc: Doc) -> list[Span]:
    starts = np.flatnonzero(sentence_starts(doc)).tolist()
    return [doc[start:end] for start, end in zip(starts, [*starts[1:], len(doc)])]


def _windows(span: Span) -> list[Sentence]:
    """A sentence in even parts that are short enough, cut between words where there is a choice."""
    windows, start = [], span.start
    while start < span.end:
        left = span.end - start
        end = start + left // -(-left // MAX_TOKENS)
        if end < span.end:
            gaps = [i for i in range((start + end) // 2, end) if span.doc[i].whitespace_]
            end = gaps[-1] + 1 if gaps else end
        if sentence := read_sentence(span.doc[start:end]):
            windows.append(sentence)
        start = end
    return windows


def gold_pairs(example: Example) -> list[tuple[Sentence, Graph]]:
    """Each gold graph with our tokens for its text, wherever we end sentences."""
    doc, index = example.predicted, TokenIndex(example.predicted)
    return [
        (sentence, read_graph(record.penman))
        for span, record in get_records(example.reference)
        if (extent := index.covering(span.start_char, span.end_char))
        and (sentence := read_sentence(doc[extent[0] : extent[1]]))
    ]


def _fallback(doc: Doc, sentence: Sentence) -> Graph:
    """The text itself, where a parser found no concept."""
    text = normalize(doc[sentence[0].position : sentence[-1].position + 1].text)
    nodes = Node("string-entity", span=(0, len(sentence))), Node(quote(text), is_constant=True)
    return Graph(nodes, (Edge(0, "value", 1),))


def _in_doc(graph: Graph, sentence: Sentence) -> Graph:
    """The graph with its spans counted in the Doc's tokens."""

    def moved(start: int, end: int) -> tuple[int, int]:
        return sentence[start].position, sentence[end - 1].position + 1

    nodes = (node._replace(span=node.span and moved(*node.span)) for node in graph.nodes)
    return graph._replace(nodes=tuple(nodes))
