"""The closed sets that the network chooses from, learnt from the aligned training graphs."""

from typing import Any

from spacy.util import logger

from ..embedding import Vocabulary, common_enough, frequent, learn_token_features
from ..graph import Graph, Node, has_sense, invert
from ..names import NO_WIKI
from ..notation import is_quoted
from ..sentence import Sentence
from .aligner import align
from .candidates import find_candidates
from .lexicon import Lexicon, Tables, learn_lexicon, reading_of

WIKI_CHOICES = ("absent", "none", "guessed")  # saved weights depend on the order


def learn_inventory(sentences: list[Sentence], graphs: list[Graph]) -> dict[str, Any]:
    alignments = [align(sentence, graph) for sentence, graph in zip(sentences, graphs)]
    tables, often = learn_lexicon(sentences, graphs), common_enough(len(sentences))
    nodes = [(node, i in ids) for graph, ids in alignments for i, node in enumerate(graph.nodes)]
    implied = frequent((reading_of(node) for node, is_implied in nodes if is_implied), often)
    lost = sum(not n.span or (flag and reading_of(n) not in implied) for n, flag in nodes)
    if lost:
        logger.warning(
            f"AMR: {lost} of {len(nodes)} gold nodes have no anchor, and are not learnt."
        )
    roles = (general_role(edge.forward().role) for graph in graphs for edge in graph.edges)
    lexicon = Lexicon(tables)
    candidates = (find_candidates(sentence, lexicon) for sentence in sentences)
    run_features = (f for found in candidates for row in found.features for f in row)
    sets = {
        "implied": implied,
        "types": frequent(node.label for node, _ in nodes if node.name),
        "roles": frequent(roles) or ["mod"],
        "deps": frequent(token.dep for sentence in sentences for token in sentence),
        "token_features": learn_token_features(sentences),
        "run_features": frequent(run_features, often**2),
        "node_features": frequent((f for pair in nodes for f in node_features(*pair)), often),
    }
    return {"sets": sets, "lexicon": tables}


class Inventory:
    def __init__(self, sets: dict[str, list[str]], lexicon: Tables) -> None:
        self.lexicon = Lexicon(lexicon)
        self.implied = Vocabulary(sets["implied"])
        self.types = Vocabulary(sets["types"])
        # The roles, then their inverses in the same order.
        self.roles = [*sets["roles"], *map(invert, sets["roles"])]
        self.deps = Vocabulary(sets["deps"])
        self.token_features = sets["token_features"]
        self.run_features = Vocabulary(sets["run_features"])
        self.node_features = Vocabulary(sets["node_features"])


def general_role(role: str) -> str:
    """Operands after the first are one role, and are numbered again by their order."""
    stem = role.rstrip("0123456789")
    return f"{stem}2" if stem in ("op", "snt") and role not in (stem, f"{stem}1") else role


def node_features(node: Node, is_implied: bool) -> tuple[str, str]:
    if node.is_constant:
        kind = "string" if is_quoted(node.label) else f"constant {min(len(node.label), 5)}"
    else:
        kind = "name" if node.name else "predicate" if has_sense(node.label) else "concept"
    return f"kind {kind} {is_implied}", f"label {node.label}"


def wiki_choice(node: Node) -> int:
    return WIKI_CHOICES.index({"": "absent", NO_WIKI: "none"}.get(node.wiki, "guessed"))


def unknown_wiki(choice: int) -> str:
    """The `:wiki` of a name that the training data lacks. A title is never made up."""
    return "" if WIKI_CHOICES[choice] == "absent" else NO_WIKI
