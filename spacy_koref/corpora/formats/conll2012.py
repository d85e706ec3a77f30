"""CoNLL-2012 (OntoNotes): words, tags, lemmas, speakers, entities and chains, with no spacing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...annotation import FULL_SCOPE
from ..errors import FilePath, record
from ..files import Line, read_lines, write_text
from ..gold import Range, add_chains, add_entities, join_words, make_doc
from ..layout import Layout, document_name, lay_out
from .brackets import Brackets

BEGIN = re.compile(r"#\s*begin document\s+\((.*)\);?(?:\s*part\s+([0-9]{1,9}))?\s*")
END = re.compile(r"#\s*end document")
MARK = re.compile(r"(\()?([^()|]+)(\))?")
ENTITY = re.compile(r"(?:\(([^()*]+))?\*?(\))?")
WORD, TAG, LEMMA, SPEAKER, NAMED_ENTITY, COLUMNS = 3, 4, 6, 9, 10, 12
UNSET = ("-", "_")

Row = tuple[Line, list[str]]


def read_conll2012(
    path: FilePath,
    vocab: Vocab,
    *,
    encoding: str | None = None,
    losses: Counter[str] | None = None,
    scope: str | None = None,
) -> Iterator[Doc]:
    """Yield one Doc a document part, with the id `name_part` and one space between words."""
    for name, rows, starts in _documents(path, encoding):
        text, words = join_words(cells[WORD] for _, cells in rows)
        for position, (word, (_, cells)) in enumerate(zip(words, rows, strict=True)):
            word.starts_sentence = position in starts
            word.tag, word.lemma = _optional(cells, TAG), _optional(cells, LEMMA)
            word.speaker = _optional(cells, SPEAKER) or None
        doc = make_doc(vocab, text, words, name)
        if any(_optional(cells, NAMED_ENTITY) for _, cells in rows):
            entities = _entities(rows)
            add_entities(doc, [(words[a].start, words[b - 1].end, n) for n, a, b in entities])
        chains: dict[str, list[Range]] = defaultdict(list)
        for entity, start, end in _mentions(rows):
            chains[entity].append((words[start].start, words[end - 1].end))
        add_chains(doc, chains.values(), scope or FULL_SCOPE, losses)
        yield doc


def _documents(path: FilePath, encoding: str | None) -> Iterator[tuple[str, list[Row], set[int]]]:
    """Yield each document's id, its rows, and the positions at which sentences start."""
    opening: Line | None = None
    name = ""
    rows: list[Row] = []
    starts = {0}
    for line in read_lines(path, encoding):
        if not line.text.strip():
            starts.add(len(rows))
        elif begin := BEGIN.fullmatch(line.text):
            if opening:
                raise line.error(f"the document of line {opening.number} has no '#end document'")
            name = begin[1] if begin[2] is None else f"{begin[1]}_{int(begin[2])}"
            opening, rows, starts = line, [], {0}
        elif opening and END.match(line.text):
            yield name, rows, starts
            opening = None
        elif not line.text.startswith("#"):
            if not opening:
                raise line.error("expected '#begin document (name); part 000' before this row")
            rows.append(_row(line, rows, len(rows) in starts))
    if opening:
        raise opening.error("this document has no '#end document'")


def _row(line: Line, before: list[Row], starts_sentence: bool) -> Row:
    cells = line.text.split()
    if len(cells) <= WORD + 1:
        raise line.error(f"expected at least {WORD + 2} columns, found {len(cells)}")
    index = line.integer(cells[2], "the word's index")
    if before:
        # Sentences count from 0 or from 1, as the first does.
        expected = int(before[0][1][2]) if starts_sentence else int(before[-1][1][2]) + 1
        if index != expected:
            raise line.error(f"expected word {expected}, found {index}")
    return line, cells


def _optional(cells: list[str], column: int) -> str:
    """Short forms of the format have only the word and the chains at a known place."""
    return cells[column] if len(cells) >= COLUMNS and cells[column] not in UNSET else ""


def _mentions(rows: list[Row]) -> list[tuple[str, int, int]]:
    brackets = Brackets()
    for position, (line, cells) in enumerate(rows):
        for mark in [] if cells[-1] in UNSET else cells[-1].split("|"):
            if not (match := MARK.fullmatch(mark)) or not (match[1] or match[3]):
                raise line.error(f"expected chains such as (1|2) or -, found {cells[-1]!r}")
            if match[1]:
                brackets.open(match[2], position, line)
            if match[3]:
                brackets.close(match[2], position + 1, line)
    return brackets.finish()


def _entities(rows: list[Row]) -> list[tuple[str, int, int]]:
    brackets = Brackets()
    label = ""
    for position, (line, cells) in enumerate(rows):
        if not (match := ENTITY.fullmatch(_optional(cells, NAMED_ENTITY))):
            raise line.error(f"expected an entity as (PS*, * or *), found {cells[NAMED_ENTITY]!r}")
        if match[1]:
            if label:
                raise line.error("an entity opens inside another")
            label = match[1]
            brackets.open(label, position, line)
        if match[2]:
            brackets.close(label, position + 1, line)
            label = ""
    return brackets.finish()


def write_conll2012(
    docs: Iterable[Doc], path: FilePath, *, losses: Counter[str] | None = None
) -> None:
    write_text((format_conll2012(doc, n, losses=losses) for n, doc in enumerate(docs, 1)), path)


def format_conll2012(doc: Doc, number: int = 1, *, losses: Counter[str] | None = None) -> str:
    """One document's lines. `number`, its place in the file, names a Doc that has no id."""
    layout = lay_out(doc, losses, bracketed=True)
    name, part = document_name(doc, number), "0"
    # The scorer pairs documents by this line, so it must come out as it was read.
    heading = f"#begin document ({name});"
    if numbered := re.fullmatch(r"(.+)_(0|[1-9][0-9]{0,2})", name):
        name, part = numbered.groups()
        heading = f"#begin document ({name}); part {int(part):03}"
    entities, chains = _entity_column(doc, layout, losses), _chain_column(layout)
    lines = [heading]
    for start, end in layout.sentences:
        for position, word in enumerate(layout.words[start:end], start):
            cells = [name.replace("#", "_"), part, str(position - start), layout.form(word, "_")]
            cells += [word.tag, "", word.lemma, "", "", word.speaker or ""]
            cells += [entities[position], chains[position]]
            lines.append("\t".join(re.sub(r"[\s\0]", "_", cell) or "-" for cell in cells))
        lines.append("")
    return "\n".join([*lines, "#end document\n"])


def _entity_column(doc: Doc, layout: Layout, losses: Counter[str] | None) -> list[str]:
    column = ["*" if doc.has_annotation("ENT_IOB") else ""] * len(layout.words)
    for entity in doc.ents:
        start, end = layout.locate(entity.start_char, entity.end_char)
        label = re.sub(r"[()*]", "_", entity.label_)
        if start >= end:
            record(losses, "blank entities dropped")
        elif end - start == 1:
            column[start] = f"({label})"
        else:
            column[start], column[end - 1] = f"({label}*", "*)"
    return column


def _chain_column(layout: Layout) -> list[str]:
    marks: list[list[str]] = [[] for _ in layout.words]
    for entity, chain in enumerate(layout.chains):
        for start, end in chain:
            if end - start == 1:
                marks[start].append(f"({entity})")
            else:
                marks[start].append(f"({entity}")
                marks[end - 1].append(f"{entity})")
    return ["|".join(word) for word in marks]
