"""KLUE-NER: one character a row, spaces included, with its BIO tag."""

import re
from collections import Counter
from collections.abc import Iterator

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import FilePath, record
from ..files import Line
from ..gold import add_entities, make_doc, split_words, trim
from .klue import read_sentences

TAG = re.compile(r"O|[BI]-\S+")


def read_klue_ner(
    path: FilePath,
    vocab: Vocab,
    *,
    encoding: str | None = None,
    losses: Counter[str] | None = None,
) -> Iterator[Doc]:
    """Yield one Doc a sentence, split at whitespace and at the edges of its entities."""
    for sentence_id, lines in read_sentences(path, encoding):
        rows = [_row(line) for line in lines]
        text = "".join(character for character, _ in rows)
        entities = []
        for start, end, label in _runs([tag for _, tag in rows], losses):
            edges = trim(text, start, end)
            if edges[0] == edges[1]:
                record(losses, "blank entities dropped")
                continue
            record(losses, "entities trimmed of whitespace", edges != (start, end))
            entities.append((*edges, label))
        words = split_words(text, [edge for entity in entities for edge in entity[:2]])
        doc = make_doc(vocab, text, words, sentence_id)
        add_entities(doc, entities)
        yield doc


def _row(line: Line) -> tuple[str, str]:
    character, tag = line.columns(2)
    if len(character) != 1:
        raise line.error(f"expected one character in the first column, found {character!r}")
    if not TAG.fullmatch(tag):
        raise line.error(f"expected O, B-LABEL or I-LABEL, found {tag!r}")
    return character, tag


def _runs(tags: list[str], losses: Counter[str] | None) -> list[tuple[int, int, str]]:
    runs: list[tuple[int, int, str]] = []
    for position, tag in enumerate(tags):
        label = tag[2:]
        if tag[0] == "I" and runs and runs[-1][1:] == (position, label):
            runs[-1] = (runs[-1][0], position + 1, label)
        elif tag != "O":
            # As in conlleval, an I tag that continues nothing opens an entity.
            record(losses, "entities opened by an I tag", tag[0] == "I")
            runs.append((position, position + 1, label))
    return runs
