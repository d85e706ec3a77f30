"""The labels that can be generated, and what restores senses and links after copying."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from spacy.util import logger

from ..embedding import UNKNOWN, Vocabulary, common_enough, frequent, learn_token_features
from ..graph import Graph, Node, has_sense, strip_sense
from ..names import NO_WIKI
from ..sentence import Sentence
from .copying import copies
from .steps import linearize

END = "<end>"
_LINKED = "<guessed>"  # as saved pipelines spell it


def learn_inventory(sentences: list[Sentence], graphs: list[Graph]) -> dict[str, Any]:
    nodes = [node for graph in graphs for node in graph.nodes]
    senses = _commonest((strip_sense(n.label), n.label) for n in nodes if has_sense(n.label))
    labels, uncopied = [], []
    roles: set[str] = set()
    for sentence, graph in zip(sentences, graphs):
        copied = {copy.label for row in copies(sentence, senses) for copy in row}
        steps, tree = linearize(graph, repeat=True)
        roles.update(edge.role for edge in [*tree, *linearize(graph, repeat=False)[1]])
        labels += [step.label for step in steps if step.repeats < 0]
        uncopied += [step.label for step in steps if step.repeats < 0 and step.label not in copied]
    often = common_enough(len(sentences))
    generated = frequent(uncopied, often)
    if lost := sum(label not in generated for label in uncopied):
        logger.warning(f"AMR: {lost} of {len(labels)} gold nodes are too rare to be generated.")
    named = [node for node in nodes if node.name]
    sets = {
        "generated": generated,
        "embedded": frequent(labels, often),
        "roles": sorted(roles) or ["mod"],
        "token_features": learn_token_features(sentences),
    }
    lexicon = {
        "senses": senses,
        "links": _commonest((" ".join(node.name), node.wiki) for node in named),
        "links_by_type": _commonest(
            (node.label, _LINKED if node.wiki.startswith('"') else node.wiki) for node in named
        ),
    }
    return {"sets": sets, "lexicon": lexicon}


def _commonest(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for key, value in pairs:
        counts[key][value] += 1
    return {key: row.most_common(1)[0][0] for key, row in counts.items()}


class Inventory:
    def __init__(self, sets: dict[str, list[str]], lexicon: dict[str, dict[str, str]]) -> None:
        self.generated = Vocabulary([END, *sets["generated"]])
        self.embedded = Vocabulary(sets["embedded"])
        self.roles = sets["roles"]
        self.token_features = sets["token_features"]
        self.senses = lexicon["senses"]
        self.links, self.links_by_type = lexicon["links"], lexicon["links_by_type"]

    def with_link(self, node: Node) -> Node:
        """A name's `:wiki`: what it had in training, or else `-` if its kind of entity has any."""
        if not node.name:
            return node
        link = self.links.get(" ".join(node.name), self.links_by_type.get(node.label, ""))
        return node._replace(wiki=NO_WIKI if link == _LINKED else link)


class Source:
    """A sentence, with a number for each label that can be generated or copied from it."""

    def __init__(self, inventory: Inventory, sentence: Sentence) -> None:
        self.copies = copies(sentence, inventory.senses)
        self.tokens_of: dict[str, list[int]] = {}
        for token, row in enumerate(self.copies):
            for copy in row:
                self.tokens_of.setdefault(copy.label, []).append(token)
        extra = [label for label in self.tokens_of if inventory.generated[label] == UNKNOWN]
        self.labels = Vocabulary([*inventory.generated.strings[1:], *extra])
        self.numbers = [[self.labels[copy.label] for copy in row] for row in self.copies]
