"""A sentence's AMR as boxes and arrows, placed by graphlay."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Span

from ..annotation.graphs import Record, get_alignments
from .labels import ems, shorten

# Nobody can read a larger drawing. Such a graph is shown as text.
MOST_NODES = 200
# In pixels. The fonts' sizes are those in page.css.
_CONCEPT_SIZE, _SMALL_SIZE, _LINE_HEIGHT, _MARGIN = 13, 11, 15, 6
_MOST_EMS = 18
_OPTIONS = {
    "direction": "topbottom",
    "spacing": {"layer_gap": 18, "node_gap": 14, "dummy_gap": 14, "stub": 6, "port_gap": 12},
    "routing": {"style": "diagonal"},
}


@dataclass
class Node:
    """A concept with its constants under it. `x` and `y` are the middle of its top edge."""

    title: str
    concept: str
    constants: list[str]
    tokens: tuple[int, int] | None
    is_top: bool
    x: int = 0
    y: int = 0

    @property
    def width(self) -> int:
        widths = [
            ems(self.concept) * _CONCEPT_SIZE,
            *(ems(c) * _SMALL_SIZE for c in self.constants),
        ]
        return 2 * round(max(24, *widths) / 2) + 16

    @property
    def height(self) -> int:
        return 26 + _LINE_HEIGHT * len(self.constants)


@dataclass(frozen=True)
class Edge:
    """`x` and `y` are the middle of its role."""

    role: str
    points: str
    x: int
    y: int


@dataclass(frozen=True)
class Drawing:
    penman: str
    status: str
    nodes: list[Node]  # none if there are too many
    edges: list[Edge]
    box: tuple[int, int, int, int] = (0, 0, 0, 0)  # left, top, width and height


def draw_graph(span: Span, record: Record) -> Drawing:
    import graphlay
    import penman
    from penman.models.noop import model

    # This model keeps `:ARG0-of` as it is written, so that arrows lead away from the root.
    graph = penman.decode(record.penman, model=model)
    text = penman.format(penman.parse(record.penman))
    nodes = _nodes(graph, span)
    if len(nodes) > MOST_NODES:
        return Drawing(text, record.status, [], [])

    request = graphlay.Graph()
    for variable, node in nodes.items():
        request.node(variable, width=node.width, height=node.height)
    # A role is laid out as a node between two half edges. As a label it may drift off its edge.
    roles = [shorten(edge.role, _MOST_EMS) for edge in graph.edges()]
    for role, edge in zip(roles, graph.edges()):
        middle = request.node(width=ems(role) * _SMALL_SIZE, height=_LINE_HEIGHT, shape="ellipse")
        request.edge(edge.source, middle)
        request.edge(middle, edge.target)
    layout = graphlay.layout(request, options=_OPTIONS)

    for node, placed in zip(nodes.values(), layout.nodes):
        node.x, y = _point(placed["center"])
        node.y = y - node.height // 2
    halves = [[_point(point) for point in half["points"]] for half in layout.edges]
    middles = [_point(placed["center"]) for placed in layout.nodes[len(nodes) :]]
    edges = [
        Edge(role, " ".join(f"{x},{y}" for x, y in first + second), *middle)
        for role, middle, first, second in zip(roles, middles, halves[::2], halves[1::2])
    ]
    (left, top), (right, bottom) = _point(layout.bounds["min"]), _point(layout.bounds["max"])
    box = left - _MARGIN, top - _MARGIN, right - left + 2 * _MARGIN, bottom - top + 2 * _MARGIN
    return Drawing(text, record.status, list(nodes.values()), edges, box)


def _nodes(graph: Any, span: Span) -> dict[str, Node]:
    constants = defaultdict(list)
    for variable, role, value in graph.attributes():
        constants[variable].append(f"{role} {value}")
    alignments = get_alignments(span) or {}
    nodes = {}
    for variable, _, concept in graph.instances():
        tokens = alignments.get(variable)
        nodes[variable] = Node(
            title=" ".join([f"{variable} / {concept or ''}", *constants[variable]]),
            concept=shorten(concept or variable, _MOST_EMS),
            constants=[shorten(constant, _MOST_EMS) for constant in constants[variable]],
            tokens=(tokens[0].i, tokens[-1].i + 1) if tokens else None,
            is_top=variable == graph.top,
        )
    return nodes


def _point(point: dict[str, float]) -> tuple[int, int]:
    return round(point["x"]), round(point["y"])
