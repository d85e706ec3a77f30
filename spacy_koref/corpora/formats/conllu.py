"""Read CoNLL-U, with CorefUD's `Entity=` brackets and speakers."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from spacy.parts_of_speech import IDS as PARTS_OF_SPEECH
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import FilePath
from ..files import Line, read_blocks
from ..gold import ROOT, Word, check_tree, make_doc
from .corefud import BRACKET, PREDICATE, REFERENT, Entities, Subject

# The CorefUD scorer refuses a prediction whose sentence ids differ from the gold file's.
SENTENCE_IDS = "sentence_ids"

EMPTY_NODE = re.compile(r"\d+\.\d+")
SUBJECT_ARC = re.compile(r"(?:^|\|)([1-9]\d*):nsubj\b")
FEATURE = re.compile(r"[^=|]+=[^=|]+")
ESCAPE = re.compile(r"\\(u[0-3][0-9a-fA-F]{3}|[stnr])")
ESCAPED = {"s": " ", "t": "\t", "n": "\n", "r": "\r"}


@dataclass
class _Sentence:
    comments: dict[str, str] = field(default_factory=dict)
    rows: list[Line] = field(default_factory=list)

    @property
    def opens_document(self) -> bool:
        return "newdoc" in self.comments or "newdoc id" in self.comments


def read_conllu(
    path: FilePath,
    vocab: Vocab,
    *,
    encoding: str | None = None,
    losses: Counter[str] | None = None,
    scope: str | None = None,
    syntax: bool = True,
) -> Iterator[Doc]:
    """Yield one Doc a `# newdoc`, or one a sentence where there is none.

    scope: which mentions the corpus marks. The default is a document's `# scope`, else "all".
    syntax: False leaves heads and labels unset, for a corpus whose trees are automatic.
    """
    sentences = list(_sentences(path, encoding))
    has_chains = any(
        "global.Entity" in sentence.comments
        or any(re.search(r"[\t|]Entity=", row.text) for row in sentence.rows)
        for sentence in sentences
    )
    marks_subjects = any(_is_subject_mention(row) for each in sentences for row in each.rows)
    fields: list[str] = []
    for number, document in enumerate(_documents(sentences), 1):
        comments = document[0].comments
        if declared := comments.get("global.Entity"):
            fields = declared.split("-")
        reader = _DocumentReader(Entities(fields, losses), syntax)
        for sentence in document:
            reader.add_sentence(sentence)
        name = comments.get("newdoc id") or comments.get("sent_id") or f"{Path(path).stem}-{number}"
        doc = make_doc(vocab, "".join(reader.pieces).rstrip(), reader.words, name)
        sentence_ids = [sentence.comments.get("sent_id") for sentence in document]
        if all(sentence_ids):
            doc.user_data[SENTENCE_IDS] = sentence_ids
        if has_chains:
            marked = scope or comments.get("scope") or "all"
            reader.entities.annotate(doc, reader.words, marked, marks_subjects=marks_subjects)
        yield doc


def _sentences(path: FilePath, encoding: str | None) -> Iterator[_Sentence]:
    sentence = _Sentence()
    for block in read_blocks(path, encoding):
        for line in block:
            if not line.text.startswith("#"):
                sentence.rows.append(line)
            elif sentence.rows:
                raise line.error("a comment among a sentence's rows; is a blank line missing?")
            else:
                key, _, value = line.text[1:].partition("=")
                sentence.comments[key.strip()] = value.strip()
        if sentence.rows:
            yield sentence
            sentence = _Sentence()


def _documents(sentences: list[_Sentence]) -> list[list[_Sentence]]:
    documents: list[list[_Sentence]] = []
    for sentence in sentences:
        if sentence.opens_document or not documents or not documents[-1][0].opens_document:
            documents.append([])
        documents[-1].append(sentence)
    return documents


class _DocumentReader:
    """Gathers a document's text, words and brackets, sentence by sentence."""

    def __init__(self, entities: Entities, syntax: bool) -> None:
        self.entities, self.syntax = entities, syntax
        self.pieces: list[str] = []
        self.length = 0
        self.words: list[Word] = []

    def add_sentence(self, sentence: _Sentence) -> None:
        first = len(self.words)
        rows = [(line, [cell.strip() for cell in line.columns(10)]) for line in sentence.rows]
        word_rows: list[tuple[Line, list[str]]] = []
        gaps = _multiword_gaps(rows)
        length = sum(cells[0].isdecimal() for _, cells in rows)
        for line, cells in rows:
            if re.fullmatch(r"\d+-\d+", cells[0]):
                continue
            misc = _misc(cells[9])
            node: int | Subject | None = len(self.words)
            # An empty node (8.1) has no text, but may be a mention, or open or close one.
            if EMPTY_NODE.fullmatch(cells[0]):
                node = _subject(line, cells, first, length) if "Entity" in misc else None
            else:
                if line.integer(cells[0], "the word's index") != len(word_rows) + 1:
                    raise line.error(f"expected word {len(word_rows) + 1}, found {cells[0]}")
                self._add_word(line, cells, misc, gaps.get(cells[0]))
                speaker = unquote(misc.get("Speaker", "")) or sentence.comments.get("speaker")
                self.words[-1].speaker = speaker
                self.words[-1].starts_sentence = not word_rows
                word_rows.append((line, cells))
            self.entities.add_node(node, line, misc.get("Entity", ""))
        if not word_rows:
            raise sentence.rows[0].error("the sentence has no words")
        if self.syntax and any(cells[6] != "_" for _, cells in word_rows):
            self._add_tree(first, word_rows)

    def _append(self, text: str) -> None:
        self.pieces.append(text)
        self.length += len(text)

    def _add_word(
        self, line: Line, cells: list[str], misc: dict[str, str], gap: str | None
    ) -> None:
        form = cells[1]
        lemma, pos, tag, morph = ("" if cell == "_" else cell for cell in cells[2:6])
        if not form:
            raise line.error("the word is empty")
        if pos not in PARTS_OF_SPEECH:
            raise line.error(f"{pos!r} is not a Universal Dependencies part of speech")
        if morph and not all(FEATURE.fullmatch(feature) for feature in morph.split("|")):
            raise line.error(f"expected features as Name=Value|Name=Value, found {morph!r}")
        self._append(_spaces(line, misc.get("SpacesBefore", "")))
        self.words.append(Word(self.length, self.length + len(form), lemma, pos, tag, morph))
        self._append(form + (_gap_after(line, misc) if gap is None else gap))

    def _add_tree(self, first: int, rows: list[tuple[Line, list[str]]]) -> None:
        heads = [line.integer(cells[6], "the head") for line, cells in rows]
        check_tree(heads, [line for line, _ in rows])
        for position, (head, (_, cells)) in enumerate(zip(heads, rows, strict=True), first):
            word = self.words[position]
            label = "dep" if cells[7] in ("", "_") else cells[7]
            word.head, word.dep = (first + head - 1, label) if head else (position, ROOT)


def _subject(line: Line, cells: list[str], first: int, length: int) -> Subject | None:
    """An empty node as a dropped subject. Its sentence is `length` words, from word `first`."""
    if not (arc := SUBJECT_ARC.search(cells[8])):
        return None
    misc = _misc(cells[9])
    words = misc.get(PREDICATE, arc[1]).split("-")
    start, end = (line.integer(edge, "a predicate's word") for edge in (words[0], words[-1]))
    if not 1 <= start <= end <= length:
        raise line.error(f"the predicate, {'-'.join(words)}, is not among this sentence's words")
    return Subject((first + start - 1, first + end), unquote(misc.get(REFERENT, "")) or None)


def _is_subject_mention(row: Line) -> bool:
    cells = row.text.split("\t")
    if len(cells) < 10 or not EMPTY_NODE.fullmatch(cells[0].strip()):
        return False
    marks = BRACKET.finditer(_misc(cells[9].strip()).get("Entity", ""))
    return bool(SUBJECT_ARC.search(cells[8].strip())) and any(mark["single"] for mark in marks)


def _misc(cell: str) -> dict[str, str]:
    return {key: value for key, _, value in (item.partition("=") for item in cell.split("|"))}


def _multiword_gaps(rows: list[tuple[Line, list[str]]]) -> dict[str, str]:
    """What follows each word of a multiword token: `do` + `n't` join, `de` + `el` (del) do not."""
    forms = {cells[0]: cells[1] for _, cells in rows}
    gaps = {}
    for line, cells in rows:
        if edges := re.fullmatch(r"(\d+)-(\d+)", cells[0]):
            first, last = (line.integer(edge, "the word's index") for edge in edges.groups())
            if not 1 <= first < last <= len(rows):
                raise line.error(f"words {cells[0]} are not in this sentence")
            numbers = [str(number) for number in range(first, last + 1)]
            joined = "".join(forms.get(number, "") for number in numbers) == cells[1]
            gaps.update(dict.fromkeys(numbers, "" if joined else " "))
            gaps[numbers[-1]] = _gap_after(line, _misc(cells[9]))
    return gaps


def _gap_after(line: Line, misc: dict[str, str]) -> str:
    if misc.get("SpaceAfter") == "No":
        return ""
    # Spaces that end a line are padding: ECMT has nine before every line break.
    lines = (_spaces(line, misc.get("SpacesAfter", "")) or " ").split("\n")
    return "\n".join([*(piece.rstrip(" ") for piece in lines[:-1]), lines[-1]])


def _spaces(line: Line, escaped: str) -> str:
    """Unescape whitespace. A value with unescaped whitespace in it counts as not given."""
    if re.search(r"\s", escaped):
        return ""
    spaces = ESCAPE.sub(lambda match: ESCAPED.get(match[1]) or chr(int(match[1][1:], 16)), escaped)
    if spaces.strip():
        raise line.error(f"expected escaped whitespace such as \\s or \\n, found {escaped!r}")
    return spaces
