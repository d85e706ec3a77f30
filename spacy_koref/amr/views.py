"""A sentence's graph and a document's, in networkx."""

from collections import defaultdict

import networkx
from spacy.tokens import Doc, Span

from ..annotation import get_clusters
from ..annotation.graphs import get_alignments, get_penman, get_records
from .graph import has_sense

_ROLE_FRAMES = ("have-org-role-91", "have-rel-role-91")
_ENDS_A_MODIFIER = ("ADP", "CCONJ", "SCONJ", "VERB", "ADJ", "AUX")

NodeId = tuple[int, str]  # the sentence's number and the variable


def sentence_graph(span: Span) -> networkx.MultiDiGraph | None:
    """Nodes are variables, with `concept`, `constants` and `tokens`. An edge's key is its role."""
    graph = get_penman(span)
    if graph is None:
        return None
    alignments = get_alignments(span) or {}
    view = networkx.MultiDiGraph(top=graph.top)
    for variable, _, concept in graph.instances():
        tokens = [token.i for token in alignments.get(variable, ())]
        view.add_node(variable, concept=concept, constants=[], tokens=tokens)
    for variable, role, value in graph.attributes():
        view.nodes[variable]["constants"].append((role, value))
    for source, role, target in graph.edges():
        view.add_edge(source, target, key=role, role=role)
    return view


def document_graph(doc: Doc) -> networkx.MultiDiGraph:
    """All the sentences' graphs, with the nodes of each coreference chain merged into one.

    A merged node has the id and concept of its first named member, or else of its first member
    that is no pronoun. `members` lists the ids that a node stands for.
    """
    whole = networkx.MultiDiGraph()
    tops = []
    for number, (span, _) in enumerate(get_records(doc)):
        view = sentence_graph(span)
        assert view is not None
        whole.add_nodes_from(((number, node), data) for node, data in view.nodes(data=True))
        whole.add_edges_from(((number, a), (number, b), role, {}) for a, b, role in view.edges)
        tops.append((number, view.graph["top"]))
    main = _main_nodes(doc, whole)
    merged = networkx.MultiDiGraph(tops=[main.get(top, top) for top in tops])
    for node, data in whole.nodes(data=True):
        if main.get(node, node) == node:
            merged.add_node(node, concept=data["concept"], constants=[], tokens=[], members=[])
    for node, data in whole.nodes(data=True):
        into = merged.nodes[main.get(node, node)]
        into["members"].append(node)
        into["tokens"] += data["tokens"]
        into["constants"] += [pair for pair in data["constants"] if pair not in into["constants"]]
    for source, target, role in whole.edges:
        ends = main.get(source, source), main.get(target, target)
        if ends[0] != ends[1]:
            merged.add_edge(*ends, key=role, role=role)
    merged.remove_nodes_from(_repeated_names(merged))
    return merged


def _main_nodes(doc: Doc, whole: networkx.MultiDiGraph) -> dict[NodeId, NodeId]:
    at_token: dict[int, list[NodeId]] = defaultdict(list)
    for node, tokens in whole.nodes(data="tokens"):
        for token in tokens:
            at_token[token].append(node)

    def rank(node: NodeId) -> tuple[bool, bool]:
        is_named = any(role == ":name" for *_, role in whole.out_edges(node, keys=True))
        return not is_named, all(doc[i].pos_ == "PRON" for i in whole.nodes[node]["tokens"])

    main: dict[NodeId, NodeId] = {}
    for cluster in get_clusters(doc):
        found = [_node_of(mention, whole, at_token) for mention in cluster]
        if members := [node for node in found if node is not None and node not in main]:
            main.update(dict.fromkeys(members, min(members, key=rank)))
    return main


def _node_of(
    mention: Span, whole: networkx.MultiDiGraph, at_token: dict[int, list[NodeId]]
) -> NodeId | None:
    """The node of a mention's head noun. Tokens with no node of their own (들, 씨) are passed."""
    for token in reversed(list(mention)):
        if token.pos_ in _ENDS_A_MODIFIER:
            break
        if nodes := at_token.get(token.i):
            # Of 사람 :ARG0-of 소비-01, both from 소비자, the mention is the person.
            node = min(nodes, key=lambda node: has_sense(whole.nodes[node]["concept"]))
            return _role_holder(node, whole) or node
    return None


def _role_holder(title: NodeId, whole: networkx.MultiDiGraph) -> NodeId | None:
    """박 과장 ends at the title, but refers to whoever holds it."""
    for frame, _, role in whole.in_edges(title, keys=True):
        if role == ":ARG2" and whole.nodes[frame]["concept"] in _ROLE_FRAMES:
            for _, holder, role in whole.out_edges(frame, keys=True):
                if role == ":ARG0":
                    return holder
    return None


def _repeated_names(merged: networkx.MultiDiGraph) -> list[NodeId]:
    """An entity that is named twice alike keeps one name node."""
    seen, repeated = set(), []
    for entity, name, role in merged.edges:
        if role == ":name" and merged.degree(name) == 1:
            key = (entity, *merged.nodes[name]["constants"])
            if key in seen:
                repeated.append(name)
            seen.add(key)
    return repeated
