"""Graphs from and to PENMAN text."""

import re
from collections import Counter
from functools import lru_cache
from typing import Any

from .graph import Edge, Graph, Node

# What PENMAN reserves is written in its full-width form, which every AMR reader takes as a letter.
_IN_STRING = str.maketrans('"\\', "＂＼")
_IN_SYMBOL = str.maketrans('"\\()/:~#', "＂＼（）／：～＃")
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def quote(text: str) -> str:
    """A string constant."""
    return '"' + _UNPRINTABLE.sub(" ", text).translate(_IN_STRING) + '"'


def unquote(constant: str) -> str:
    return constant[1:-1] if is_quoted(constant) else constant


def is_quoted(constant: str) -> bool:
    return len(constant) > 1 and constant[0] == constant[-1] == '"'


def symbol(text: str) -> str:
    """Any text as a legal concept.

    >>> symbol("1/2 (a)")
    '1／2-（a）'
    """
    return _UNPRINTABLE.sub("-", text).translate(_IN_SYMBOL) or "_"


@lru_cache(maxsize=20_000)
def read_graph(text: str) -> Graph:
    """Read one graph. Nodes come in the order written, and edges in the direction written."""
    import penman

    tree = penman.parse(text)
    variables = {variable for variable, _ in tree.nodes()}
    nodes: list[Node] = []
    place: dict[str, int] = {}
    links: list[tuple[int, str, int | str]] = []

    def visit(variable: str, branches: list[tuple[str, Any]]) -> None:
        if variable not in place:
            place[variable] = len(nodes)
            nodes.append(Node(_unaligned(dict(branches).get("/") or "_")))
        for role, target in branches:
            if role == "/" or target is None:
                continue
            role = _unaligned(role)[1:]
            if isinstance(target, tuple):
                links.append((place[variable], role, target[0]))
                visit(*target)
            elif (target := _unaligned(target)) in variables:
                links.append((place[variable], role, target))
            else:
                links.append((place[variable], role, len(nodes)))
                nodes.append(Node(target, is_constant=True))

    visit(*tree.node)
    edges = (Edge(a, role, place[b] if isinstance(b, str) else b) for a, role, b in links)
    return Graph(tuple(nodes), tuple(dict.fromkeys(edges)))


def _unaligned(atom: str) -> str:
    """Without PENMAN's alignment mark, as in 말하-01~e.3."""
    return atom[: atom.rindex('"') + 1] if atom.startswith('"') else atom.partition("~")[0]


def write_graph(graph: Graph) -> tuple[str, dict[int, str]]:
    """One line of PENMAN, and each concept node's variable. The graph is one from `repair`."""
    variables = _name_variables(graph)
    branches: list[list[Edge]] = [[] for _ in graph.nodes]
    for edge in graph.edges:
        branches[edge.parent].append(edge)
    home = _defining_edges(graph.root, branches)

    def written(index: int) -> str:
        text = f"({variables[index]} / {symbol(graph.nodes[index].label)}"
        for edge in branches[index]:
            child = graph.nodes[edge.child]
            if child.is_constant:
                label = child.label
                target = label if is_quoted(label) else symbol(label)
            else:
                target = written(edge.child) if home[edge.child] == edge else variables[edge.child]
            text += f" :{edge.role} {target}"
        return text + ")"

    return written(graph.root), variables


def _defining_edges(root: int, branches: list[list[Edge]]) -> dict[int, Edge | None]:
    """A re-entrant node is written out where it is nearest to the root."""
    home: dict[int, Edge | None] = {root: None}
    queue = [root]
    for index in queue:
        for edge in branches[index]:
            if edge.child not in home:
                home[edge.child] = edge
                queue.append(edge.child)
    return home


def _name_variables(graph: Graph) -> dict[int, str]:
    """An initial and a number. None equals a label, which a reader would take for a variable."""
    labels = {node.label for node in graph.nodes}
    counts: Counter[str] = Counter()
    variables = {}
    for index, node in enumerate(graph.nodes):
        if node.is_constant:
            continue
        letter = node.label[:1]
        letter = letter.lower() if letter.isascii() and letter.isalpha() else "x"
        counts[letter] += 1
        while f"{letter}{counts[letter]}" in labels:
            counts[letter] += 1
        variables[index] = f"{letter}{counts[letter]}"
    return variables
