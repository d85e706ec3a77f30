"""Which people keep the `:wiki` that their name had in the training data."""

from .graph import Graph, Node
from .names import NO_WIKI
from .notation import is_quoted, unquote
from .sentence import PERSON_LABELS, Sentence

_PERSON_CONCEPTS = ("person", "사람")


def without_doubtful_links(graph: Graph, sentence: Sentence) -> Graph:
    """In the training text 최 was one well-known woman. In any other, that link is a libel."""

    def is_doubtful(node: Node) -> bool:
        tokens = sentence[slice(*node.span)] if node.span else ()
        is_person = node.label in _PERSON_CONCEPTS or (
            bool(tokens) and all(token.entity in PERSON_LABELS for token in tokens)
        )
        return is_person and not is_full_name(node.name, unquote(node.wiki))

    nodes = (
        node._replace(wiki=NO_WIKI) if is_quoted(node.wiki) and is_doubtful(node) else node
        for node in graph.nodes
    )
    return graph._replace(nodes=tuple(nodes))


def is_full_name(name: tuple[str, ...], title: str) -> bool:
    """Whether the name is the article's title, or several of its words.

    A title with a note in brackets, as 김선영_(컬링_선수), is one of several people of that name.
    """
    words = title.split("_")
    if "(" in title or len("".join(name)) < 2:
        return False
    return "".join(name) == "".join(words) or (len(name) > 1 and set(name) <= set(words))
