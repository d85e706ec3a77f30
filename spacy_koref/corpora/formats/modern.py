"""Our corpus of modern Korean: a JSON line for each document, with its entities by character."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...annotation import FULL_SCOPE, GENRE, cluster_keys, set_speakers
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
from ..errors import CorpusError, FilePath, record
from ..files import read_lines
from ..gold import Range, add_chains, antecedent, make_doc, span_at, split_words
from .modern_records import Document, Entity, parse_document


def read_modern(
    path: FilePath,
    vocab: Vocab,
    *,
    encoding: str | None = None,
    losses: Counter[str] | None = None,
) -> Iterator[Doc]:
    """Yield one Doc a document, from a file or from a folder of them."""
    files: list[FilePath] = [*sorted(Path(path).glob("*.jsonl"))] if Path(path).is_dir() else [path]
    if not files:
        raise CorpusError(path, None, "holds no .jsonl file")
    for file in files:
        for line in read_lines(file, encoding, composed=False):
            if line.text.strip():
                yield _as_doc(parse_document(line), vocab, losses)


def _as_doc(document: Document, vocab: Vocab, losses: Counter[str] | None) -> Doc:
    text, entities = document.text, document.entities
    closings = {quoted.start: quoted.end for quoted in find_quoted(text)}
    dropped = [(place, entity) for entity in entities for place in entity.dropped]
    quotes = [((at, closings[at]), e) for e in entities for at in e.quotes if at in closings]
    unclosed = sum(len(entity.quotes) for entity in entities) - len(quotes)
    record(losses, "quotations dropped for want of a closing mark", unclosed)
    # A mention's first entity keeps it.
    owners = {mention: entity for entity in reversed(entities) for mention in entity.mentions}
    names = [(name, m) for m, e in owners.items() if (name := _find_name(text, e.name, m))]
    ranges = [*owners, *document.sentences, *(place for place, _ in (*dropped, *quotes, *names))]
    ranges += [(start, end) for start, end, _ in document.turns]
    words = split_words(text, [edge for each in ranges for edge in each])
    sentence_starts = {start for start, _ in document.sentences}
    for word in words:
        word.starts_sentence = word.start in sentence_starts
    doc = make_doc(vocab, text, words, document.id)
    doc.user_data[GENRE] = document.genre
    if document.turns:
        set_speakers(doc, document.turns)
    add_chains(doc, [entity.mentions for entity in entities], FULL_SCOPE, losses)
    span = partial(span_at, doc)

    def reference(place: Range, entity: Entity) -> Reference:
        mention = antecedent(place, [each for each in entity.mentions if owners[each] is entity])
        return Reference(span(place), span(mention) if mention else None, entity.speaker)

    set_references(doc, DROPPED_KEY, [reference(*each) for each in dropped])
    set_references(doc, QUOTES_KEY, [reference(*each) for each in quotes])
    set_names(doc, [(span(name), span(mention)) for name, mention in names])
    for group in (doc.spans[key] for key in cluster_keys(doc)):
        owner = owners[group[0].start_char, group[0].end_char]
        group.attrs.update({ENTITY_TYPE: owner.type, SPEAKER: owner.speaker})
    return doc


def _find_name(text: str, name: str | None, mention: Range) -> Range | None:
    if not (name := (name or "").strip()) or (start := text.rfind(name, *mention)) < 0:
        return None
    return start, start + len(name)
