"""Turn whatever a parser built into a graph that is rooted, connected and can be written."""

from .graph import Edge, Graph, is_inverse

_LOOSE_ROLE = "mod"


def repair(graph: Graph) -> Graph | None:
    """Every node of the result is reached from the root along its edges. None if it has no concept.

    A part that nothing links is hung on the root, and a constant that nothing links is dropped.
    """
    concepts = [i for i, node in enumerate(graph.nodes) if not node.is_constant]
    if not concepts:
        return None
    root = graph.root if graph.root in concepts else concepts[0]
    edges = _legal_edges(graph)
    leaving: list[list[int]] = [[] for _ in graph.nodes]
    for number, edge in enumerate(edges):
        leaving[edge.parent].append(number)
    reached: dict[int, None] = {}

    def reach(start: int) -> None:
        stack = [start]
        while stack:
            if (index := stack.pop()) not in reached:
                reached[index] = None
                stack += [edges[number].child for number in reversed(leaving[index])]

    reach(root)
    while loose := [index for index in concepts if index not in reached]:
        for number, edge in enumerate(edges):
            is_leaf = graph.nodes[edge.child].is_constant
            if edge.child in reached and edge.parent not in reached and not is_leaf:
                edges[number] = edge.reversed()
                reach(edge.parent)
                break
        else:
            edges.append(Edge(root, _LOOSE_ROLE, loose[0]))
            reach(loose[0])
    return Graph(graph.nodes, tuple(edges), root).keep(list(reached))


def _legal_edges(graph: Graph) -> list[Edge]:
    """No loop, no relation twice, and constants only as leaves under a plain role."""
    edges: dict[tuple[int, str, int | str], Edge] = {}
    for edge in graph.edges:
        child = graph.nodes[edge.child]
        if edge.parent == edge.child or graph.nodes[edge.parent].is_constant:
            continue
        if child.is_constant:
            if not is_inverse(edge.role):
                edges.setdefault((edge.parent, edge.role, child.label), edge)
        else:
            edges.setdefault(edge.forward(), edge)
    return list(edges.values())
