"""A sentence's graph and a document's, in networkx."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import networkx
from spacy.tokens import Doc, Span

from ..annotation import get_clusters
from ..annotation.graphs import get_alignments, get_penman, get_records
from .graph import has_sense

_ROLE_FRAMES = ("have-org-role-91", "have-rel-role-91")
_ENDS_A_MODIFIER = ("ADP", "CCONJ", "SCONJ", "VERB", "ADJ", "AUX")

NodeId = tuple[int, str]  # the sentence's number and the variable


class Dropped(NamedTuple):
    """An argument that its sentence leaves out. Without a mention, it is the speaker `name`."""

    predicate: Span
    role: str
    mention: Span | None
    name: str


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


def document_graph(doc: Doc, dropped: Iterable[Dropped] = ()) -> networkx.MultiDiGraph:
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
    at_token: dict[int, list[NodeId]] = defaultdict(list)
    for node, tokens in whole.nodes(data="tokens"):
        for token in tokens:
            at_token[token].append(node)
    main, entities = _main_nodes(doc, whole, at_token)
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
    speakers: dict[str, NodeId] = {}
    for predicate, role, mention, name in dropped:
        if slot := _open_slot(predicate, role, whole, at_token):
            frame = main.get(slot[0], slot[0])
            if mention is None:
                entity = speakers[name] = speakers.get(name) or _add_speaker(merged, frame[0], name)
            elif node := entities.get((mention.start, mention.end)) or _node_of(
                mention, whole, at_token
            ):
                entity = main.get(node, node)
            else:
                continue
            if entity != frame and not merged.has_edge(frame, entity):
                merged.add_edge(frame, entity, key=slot[1], role=slot[1], is_dropped=True)
    merged.remove_nodes_from(_repeated_names(merged))
    return merged


def _add_speaker(merged: networkx.MultiDiGraph, sentence: int, name: str) -> NodeId:
    node = sentence, f"speaker {name}"
    merged.add_node(node, concept="person", constants=[], tokens=[], members=[], speaker=name)
    return node


def _main_nodes(
    doc: Doc, whole: networkx.MultiDiGraph, at_token: dict[int, list[NodeId]]
) -> tuple[dict[NodeId, NodeId], dict[tuple[int, int], NodeId]]:
    """The node that stands for each merged node, and for each mention in a chain."""

    def rank(node: NodeId) -> tuple[bool, bool]:
        is_named = any(role == ":name" for *_, role in whole.out_edges(node, keys=True))
        return not is_named, all(doc[i].pos_ == "PRON" for i in whole.nodes[node]["tokens"])

    main: dict[NodeId, NodeId] = {}
    entities: dict[tuple[int, int], NodeId] = {}
    for cluster in get_clusters(doc):
        found = [_node_of(mention, whole, at_token) for mention in cluster]
        if members := [node for node in found if node is not None and node not in main]:
            main.update(dict.fromkeys(members, min(members, key=rank)))
            entities.update({(each.start, each.end): main[members[0]] for each in cluster})
    return main, entities


def _open_slot(
    predicate: Span, role: str, whole: networkx.MultiDiGraph, at_token: dict[int, list[NodeId]]
) -> tuple[NodeId, str] | None:
    """The predicate's node and its subject's role, unless the parser has filled that role."""
    nodes = [node for token in predicate for node in at_token.get(token.i, ())]
    concepts = {node: whole.nodes[node]["concept"] for node in nodes}
    if role != ":domain":
        found = next((node for node in nodes if has_sense(concepts[node])), None)
    elif found := next((node for node in nodes if concepts[node] in _ROLE_FRAMES), None):
        role = ":ARG0"
    else:
        noun = [token.i for token in predicate if token.pos_ in ("NOUN", "PROPN", "NUM")]
        found = next((node for i in reversed(noun) for node in at_token.get(i, ())), None)
    if found is None or any(key == role for *_, key in whole.out_edges(found, keys=True)):
        return None
    return found, role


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
