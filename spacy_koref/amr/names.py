"""A named entity's subgraph, folded into one node for learning and unfolded for the user."""

from collections import Counter
from collections.abc import Iterable

from .graph import Edge, Graph, Node
from .notation import quote, unquote

NO_WIKI = "-"


def fold_names(graph: Graph) -> Graph:
    """Move `:wiki "x" :name (n / name :op1 "x")` into the node that has them."""
    nodes, folded = list(graph.nodes), set()
    for entity, role, name in graph.edges:
        if role != "name" or nodes[entity].name or name == graph.root:
            continue
        others = [edge for edge in graph.edges if name in (edge.parent, edge.child)]
        others.remove(Edge(entity, role, name))
        if not others or not all(
            edge.role.startswith("op") and nodes[edge.child].is_constant for edge in others
        ):
            continue
        others.sort(key=lambda edge: (len(edge.role), edge.role))
        links = [
            child
            for parent, role, child in graph.edges
            if (parent, role) == (entity, "wiki") and nodes[child].is_constant
        ]
        nodes[entity] = nodes[entity]._replace(
            name=tuple(unquote(nodes[edge.child].label) for edge in others),
            wiki=nodes[links[0]].label if links else "",
        )
        folded.update([name, *links[:1], *(edge.child for edge in others)])
    kept = [index for index in range(len(nodes)) if index not in folded]
    return graph._replace(nodes=tuple(nodes)).keep(kept)


def unfold_names(graph: Graph, name_concept: str) -> Graph:
    nodes, edges = [node._replace(name=(), wiki="") for node in graph.nodes], []

    def add(parent: int, role: str, node: Node) -> int:
        edges.append(Edge(parent, role, len(nodes)))
        nodes.append(node)
        return len(nodes) - 1

    for index, node in enumerate(graph.nodes):
        if node.wiki:
            add(index, "wiki", Node(node.wiki, is_constant=True))
        if node.name:
            name = add(index, "name", Node(name_concept, span=node.span))
            for number, word in enumerate(node.name, 1):
                add(name, f"op{number}", Node(quote(word), is_constant=True))
    return Graph(tuple(nodes), (*edges, *graph.edges), graph.root)


def find_name_concept(graphs: Iterable[Graph]) -> str:
    """What a corpus calls its name nodes: `name` in English, 이름 in Korean."""
    counts = Counter(
        graph.nodes[edge.child].label
        for graph in graphs
        for edge in graph.edges
        if edge.role == "name" and not graph.nodes[edge.child].is_constant
    )
    return counts.most_common(1)[0][0] if counts else "name"
