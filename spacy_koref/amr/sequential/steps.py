"""A graph as a sequence of nodes, depth first, and the way back."""

from typing import NamedTuple

from ..graph import Edge, Graph, Node

NAME = "<name>"
CONSTANT = "<constant>"
# A named entity is its name, with its concept as a child under this role.
TYPE_ROLE = "<type>"


class Step(NamedTuple):
    """`repeats` is the earlier step that wrote the same node, or -1."""

    label: str
    repeats: int = -1


def linearize(graph: Graph, *, repeat: bool) -> tuple[list[Step], list[Edge]]:
    """The steps, and edges from earlier steps to later ones. Names are folded.

    With `repeat`, a re-entrant node is a step under each of its parents, and the edges are a tree.
    """
    steps: list[Step] = []
    edges: list[Edge] = []
    first: dict[int, int] = {}
    stack = [Edge(-1, "", graph.root)]
    while stack:
        parent, role, index = stack.pop()
        node, position = graph.nodes[index], len(steps)
        if index in first and not repeat:
            edge = Edge(parent, role, first[index])
            if edge.parent != edge.child:
                edges.append(edge if edge.parent < edge.child else edge.reversed())
            continue
        steps.append(Step(_label(node), first.get(index, -1)))
        if parent >= 0:
            edges.append(Edge(parent, role, position))
        if first.setdefault(index, position) == position:
            if node.name:
                steps.append(Step(node.label))
                edges.append(Edge(position, TYPE_ROLE, position + 1))
            branches = (edge for edge in reversed(graph.edges) if edge.parent == index)
            stack += [edge._replace(parent=position) for edge in branches]
    return steps, edges


def _label(node: Node) -> str:
    if node.name:
        return NAME + " ".join(node.name)
    return CONSTANT + node.label if node.is_constant else node.label


def assemble(steps: list[Step], edges: list[Edge], spans: list[tuple[int, int]]) -> Graph:
    """The graph of some steps, in which names are folded and have no links yet."""
    same = [index if step.repeats < 0 else step.repeats for index, step in enumerate(steps)]
    nodes = [_node(step.label, span) for step, span in zip(steps, spans)]
    for parent, role, child in edges:
        entity, kind = same[parent], nodes[child]
        is_type = role == TYPE_ROLE and same[child] == child and not (kind.name or kind.is_constant)
        if is_type and nodes[entity].name and not nodes[entity].label:
            nodes[entity] = nodes[entity]._replace(label=kind.label)
            same = [entity if index == child else index for index in same]
    links = (Edge(same[a], role, same[b]) for a, role, b in edges if role != TYPE_ROLE)
    typed = (node._replace(label=node.label or "thing") for node in nodes)
    return Graph(tuple(typed), tuple(links)).keep(sorted(set(same)))


def _node(label: str, span: tuple[int, int]) -> Node:
    if label.startswith(NAME):
        return Node("", name=tuple(label.removeprefix(NAME).split()), span=span)
    return Node(label.removeprefix(CONSTANT), label.startswith(CONSTANT), span=span)
