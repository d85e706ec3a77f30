"""Our corpus of modern Korean: a JSON line for each document, with its entities by character."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ...annotation import FULL_SCOPE, TokenIndex, cluster_keys, set_speakers
from ...annotation.references import (
    DROPPED_KEY,
    ENTITY_TYPE,
    QUOTES_KEY,
    SPEAKER,
    Reference,
    set_names,
    set_references,
)
from ...korean.reference.quote_marks import find_quoted
from ..errors import FilePath, record
from ..files import read_records
from ..gold import Range, add_chains, make_doc, split_words

GENRE = "genre"


class _Entity(NamedTuple):
    type: str
    name: str | None
    speaker: str | None
    mentions: list[Range]
    dropped: list[Range]
    quotes: list[Range]


def read_modern(
    path: FilePath,
    vocab: Vocab,
    *,
    encoding: str | None = None,
    losses: Counter[str] | None = None,
) -> Iterator[Doc]:
    """Yield one Doc a document, from a file or from a folder of them."""
    for file in sorted(Path(path).glob("*.jsonl")) if Path(path).is_dir() else [path]:
        for _, document in read_records(file, encoding):
            yield _as_doc(document, vocab, losses)


def _as_doc(document: dict[str, Any], vocab: Vocab, losses: Counter[str] | None) -> Doc:
    text = document["text"]
    closings = {quoted.start: quoted.end for quoted in find_quoted(text)}
    entities = [_entity(entity, closings, losses) for entity in document["entities"]]
    names = [(n, m) for e in entities for m in e.mentions if (n := _find_name(text, e.name, m))]
    ranges = [each for e in entities for each in (*e.mentions, *e.dropped, *e.quotes)]
    words = split_words(text, [edge for each in (*ranges, *(n for n, _ in names)) for edge in each])
    sentence_starts = {start for start, _ in document["sentences"]}
    for word in words:
        word.starts_sentence = word.start in sentence_starts
    doc = make_doc(vocab, text, words, document["id"])
    doc.user_data[GENRE] = document["genre"]
    if document["turns"]:
        set_speakers(doc, document["turns"])
    add_chains(doc, [entity.mentions for entity in entities], FULL_SCOPE, losses)
    index = TokenIndex(doc)

    def span(characters: Range) -> Span:
        return doc[slice(*index.exact(*characters))]

    def reference(place: Range, entity: _Entity) -> Reference:
        before = [mention for mention in entity.mentions if mention[1] <= place[0]]
        mention = before[-1] if before else next(iter(entity.mentions), None)
        return Reference(span(place), mention and span(mention), entity.speaker)

    set_references(doc, DROPPED_KEY, [reference(p, e) for e in entities for p in e.dropped])
    set_references(doc, QUOTES_KEY, [reference(p, e) for e in entities for p in e.quotes])
    set_names(doc, [(span(name), span(mention)) for name, mention in names])
    owners = {mention: entity for entity in entities for mention in entity.mentions}
    for group in (doc.spans[key] for key in cluster_keys(doc)):
        owner = owners[group[0].start_char, group[0].end_char]
        group.attrs.update({ENTITY_TYPE: owner.type, SPEAKER: owner.speaker})
    return doc


def _entity(
    entity: dict[str, Any], closings: dict[int, int], losses: Counter[str] | None
) -> _Entity:
    quotes = [(start, closings[start]) for start in entity["quotes"] if start in closings]
    record(
        losses, "quotations dropped for want of a closing mark", len(entity["quotes"]) - len(quotes)
    )
    mentions, dropped = ([tuple(each) for each in entity[key]] for key in ("mentions", "dropped"))
    return _Entity(entity["type"], entity["name"], entity["speaker"], mentions, dropped, quotes)


def _find_name(text: str, name: str | None, mention: Range) -> Range | None:
    start = text.rfind(name, *mention) if name else -1
    return (start, start + len(name)) if name and start >= 0 else None
