"""The graph that the parsers learn and build, as plain hashable data."""

from typing import NamedTuple

MULTI_SENTENCE = "multi-sentence"
# Roles that end in -of and are no inverses.
_PLAIN_ROLES = frozenset({"consist-of", "prep-on-behalf-of", "prep-out-of"})


class Node(NamedTuple):
    """A concept, or a constant as PENMAN writes it: `-`, `3` or `"text"`.

    `name` and `wiki` hold a named entity's subgraph while it is folded into the node.
    `span` is the (start, end) of the tokens that the node stands for.
    """

    label: str
    is_constant: bool = False
    name: tuple[str, ...] = ()
    wiki: str = ""
    span: tuple[int, int] | None = None


class Edge(NamedTuple):
    """A role between two nodes' indices. It has no colon, and may be an inverse: `ARG0-of`."""

    parent: int
    role: str
    child: int

    def reversed(self) -> "Edge":
        """The same relation, read from the other end."""
        return Edge(self.child, invert(self.role), self.parent)

    def forward(self) -> "Edge":
        """The same relation, with a role that is no inverse."""
        return self.reversed() if is_inverse(self.role) else self


class Graph(NamedTuple):
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...] = ()
    root: int = 0

    def keep(self, kept: list[int]) -> "Graph":
        """These nodes, in this order, and the edges among them. A lost root becomes -1."""
        place = {old: new for new, old in enumerate(kept)}
        edges = [
            Edge(place[parent], role, place[child])
            for parent, role, child in self.edges
            if parent in place and child in place
        ]
        return Graph(tuple(self.nodes[i] for i in kept), tuple(edges), place.get(self.root, -1))


def is_inverse(role: str) -> bool:
    return role.endswith("-of") and role not in _PLAIN_ROLES


def invert(role: str) -> str:
    return role.removesuffix("-of") if is_inverse(role) else f"{role}-of"


def strip_sense(concept: str) -> str:
    """
    >>> strip_sense("말하-01"), strip_sense("date-entity")
    ('말하', 'date-entity')
    """
    return concept[:-3] if has_sense(concept) else concept


def has_sense(concept: str) -> bool:
    return len(concept) > 3 and concept[-3] == "-" and concept[-2:].isdecimal()


def join(graphs: list[Graph], concept: str, role: str) -> Graph:
    """Put graphs under a new root, with roles numbered from `role`1."""
    nodes, edges = [Node(concept)], []
    for number, graph in enumerate(graphs, 1):
        shift = len(nodes)
        nodes += graph.nodes
        edges.append(Edge(0, f"{role}{number}", graph.root + shift))
        edges += [Edge(edge.parent + shift, edge.role, edge.child + shift) for edge in graph.edges]
    return Graph(tuple(nodes), tuple(edges))
