"""What the network is told of a run of morphemes. Saved weights depend on these strings."""

from functools import lru_cache
from typing import NamedTuple

from ..sentence import Sentence
from .spelling import Extent

RUN_FEATURES = 8


class RunEdge(NamedTuple):
    """What a token tells of a run that starts or ends with it."""

    tag: str
    opens_word: bool
    next_tag: str
    cuts_entity: bool


def run_edges(sentence: Sentence) -> list[RunEdge]:
    tags = [token.tag.partition("+")[0] for token in sentence]
    edges = []
    for index, token in enumerate(sentence):
        opens_word = not index or sentence[index - 1].word != token.word
        following = sentence[index + 1] if index + 1 < len(sentence) else None
        next_tag = tags[index + 1] if following and following.word == token.word else "space"
        cuts_entity = bool(following and following.entity and not following.opens_entity)
        edges.append(RunEdge(tags[index], opens_word, next_tag, cuts_entity))
    return edges


def run_features(
    run: Sentence,
    text: str,
    entity: str | None,
    edges: list[RunEdge],
    extent: Extent,
    is_quoted: bool,
) -> tuple[str, ...]:
    first, last, opening, closing = run[0], run[-1], edges[extent[0]], edges[extent[1] - 1]
    entities = entity, first.entity, first.opens_entity, first.entity == last.entity
    return (
        *_size_features(len(run), last.word - first.word, len(text)),
        *_entity_features(*entities, closing.cuts_entity),
        *_tag_features(
            opening.opens_word, closing.next_tag, opening.tag, closing.tag, len(run) > 1
        ),
        "quoted True" if is_quoted else "quoted False",
        "last " + text[-1],
    )


@lru_cache(maxsize=4096)
def _size_features(tokens: int, gaps: int, characters: int) -> tuple[str, str]:
    return f"size {min(tokens, 4)} {min(gaps, 3)}", f"characters {min(characters, 8)}"


@lru_cache(maxsize=4096)
def _entity_features(
    entity: str | None, first: str, opens: bool, is_inside: bool, cuts: bool
) -> tuple[str, str]:
    return f"entity {entity}", f"entity edges {first} {opens} {is_inside} {cuts}"


@lru_cache(maxsize=4096)
def _tag_features(
    opens_word: bool, next_tag: str, first: str, last: str, is_long: bool
) -> tuple[str, str]:
    return f"edges {opens_word} {next_tag}", f"tags {first} {last} {is_long}"
