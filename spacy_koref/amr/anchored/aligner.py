"""Anchor the nodes of a gold graph on the morphemes of its sentence."""

from collections import defaultdict
from difflib import SequenceMatcher
from functools import lru_cache
from unicodedata import normalize

from ...korean.concepts import CUES, is_function
from ..graph import Graph, Node, is_inverse, strip_sense
from ..notation import is_quoted, unquote
from ..sentence import Sentence
from .spelling import Extent, extents, number_of, spellings

_SIMILAR = 0.55
# The roles by which a node with no word of its own is placed, most telling first.
_PLACING_ROLES = ("ARG2", "day", "month", "year", "unit", "quant", "value", "op1", "snt1")

Alignment = tuple[Graph, frozenset[int]]


@lru_cache(maxsize=20_000)
def align(sentence: Sentence, graph: Graph) -> Alignment:
    """The graph with spans, and its implied nodes.

    A node is either spelt by a run of morphemes that no other node spells, or implied, as `and` is
    by a comma. An implied node stands at one morpheme, which it may share.
    """
    aligner = _Aligner(sentence, graph)
    aligner.place_spelt()
    aligner.place_similar()
    implied = aligner.place_implied()
    nodes = (node._replace(span=aligner.spans.get(i)) for i, node in enumerate(graph.nodes))
    return graph._replace(nodes=tuple(nodes)), implied


class _Aligner:
    def __init__(self, sentence: Sentence, graph: Graph) -> None:
        self.sentence, self.graph = sentence, graph
        self.texts = dict(extents(sentence))
        self.spans: dict[int, Extent] = {}
        self.neighbours: list[list[int]] = [[] for _ in graph.nodes]
        for parent, _, child in dict.fromkeys(graph.edges):
            self.neighbours[parent].append(child)
            self.neighbours[child].append(parent)

    def place_spelt(self) -> None:
        """Names first, then what can stand in one place only. Later rounds revisit the others."""
        options = self._options()
        order = sorted(
            (i for i in options if options[i]),
            key=lambda i: (not self.graph.nodes[i].name, min(options[i].values()), len(options[i])),
        )
        for _ in range(2):
            for index in order:
                self.spans.pop(index, None)
                costs = {
                    extent: cost + self._distance(index, extent)
                    for extent, cost in options[index].items()
                    if self._is_free(extent)
                }
                if costs:
                    self.spans[index] = min(costs, key=costs.__getitem__)

    def _options(self) -> dict[int, dict[Extent, float]]:
        spelt: dict[tuple[str, str], dict[Extent, float]] = defaultdict(dict)
        for (start, end), text in self.texts.items():
            run = self.sentence[start:end]
            spelt["text", text][start, end] = 0
            if number := number_of(run, text):
                spelt["number", number][start, end] = 0
            for concept, rule in spellings(run, text).items():
                spelt["concept", concept][start, end] = 20 * (rule == "clipped")
        return {index: spelt[_key(node)] for index, node in enumerate(self.graph.nodes)}

    def place_similar(self) -> None:
        """Give a node the free run that is written most like it: 부르-02 and 불리."""
        matches = []
        for index, node in enumerate(self.graph.nodes):
            kind, wanted = _key(node)
            is_abstract = kind != "text" and (wanted.isascii() or node.label in CUES)
            if index in self.spans or is_abstract:
                continue
            matcher = SequenceMatcher(b=normalize("NFD", wanted), autojunk=False)
            for (start, end), text in self.texts.items():
                run = self.sentence[start:end]
                if not self._is_free((start, end)) or any(is_function(t.tag) for t in run):
                    continue
                if kind == "concept" and run[0].word != run[-1].word:
                    continue
                matcher.set_seq1(normalize("NFD", run[0].stem if len(run) == 1 else text))
                if (ratio := matcher.ratio()) >= _SIMILAR:
                    distance = self._distance(index, (start, end))
                    matches.append((distance / 100 - ratio, index, (start, end)))
        for _, index, extent in sorted(matches):
            if index not in self.spans and self._is_free(extent):
                self.spans[index] = extent

    def place_implied(self) -> frozenset[int]:
        """Children before parents, since a node is placed by the nodes under it."""
        implied: set[int] = set()
        for _ in range(3):
            for index in reversed(range(len(self.graph.nodes))):
                if index in self.spans or self.graph.nodes[index].name:
                    continue
                label = self.graph.nodes[index].label
                taken = {self.spans[i][0] for i in implied if self.graph.nodes[i].label == label}
                token = self._implied_token(index, taken)
                if token is not None and token not in taken:
                    self.spans[index] = (token, token + 1)
                    implied.add(index)
        return frozenset(implied)

    def _implied_token(self, index: int, taken: set[int]) -> int | None:
        children = {
            role: self.spans[child]
            for parent, role, child in reversed(self.graph.edges)
            if parent == index and child in self.spans
        }
        relatives = [self.spans[other] for other in self.neighbours[index] if other in self.spans]
        if not relatives:
            return None if self.neighbours[index] else len(self.sentence) - 1
        cues = CUES.get(self.graph.nodes[index].label, frozenset())
        cued = [
            i
            for i, token in enumerate(self.sentence)
            if cues & {token.stem, token.ending, token.tag} and i not in taken
        ]
        if "op1" in children and "op2" in children:
            # The word that links two conjuncts lies between them.
            left, right = sorted((children["op1"], children["op2"]))
            return next((i for i in cued if left[0] <= i < right[1] - 1), left[1] - 1)
        if cued:
            return min(cued, key=lambda i: self._distance(index, (i, i + 1)))
        roles = [role for role in _PLACING_ROLES if role in children]
        roles = roles or sorted(
            children, key=lambda role: (not is_inverse(role), role != "ARG0-of")
        )
        return (children[roles[0]] if roles else relatives[0])[1] - 1

    def _is_free(self, extent: Extent) -> bool:
        return all(end <= extent[0] or extent[1] <= start for start, end in self.spans.values())

    def _distance(self, index: int, extent: Extent) -> float:
        """How far a run is from the node's nearest placed relatives, on average."""
        near = [other for other in self.neighbours[index] if other in self.spans]
        near = near or [
            far
            for other in self.neighbours[index]
            for far in self.neighbours[other]
            if far in self.spans
        ]
        gaps = [max(self.spans[i][0] - extent[1], extent[0] - self.spans[i][1], 0) for i in near]
        return sum(gap**0.5 for gap in gaps) / max(len(gaps), 1)


def _key(node: Node) -> tuple[str, str]:
    if node.name:
        return "text", "".join(node.name)
    if is_quoted(node.label):
        return "text", unquote(node.label).replace(" ", "")
    return ("number", node.label) if node.is_constant else ("concept", strip_sense(node.label))
