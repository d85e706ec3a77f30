"""Read CoNLL-U, with CorefUD's `Entity=` brackets and speakers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from spacy.parts_of_speech import IDS as PARTS_OF_SPEECH
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import FilePath, record
from ..files import Line, read_blocks
from ..gold import ROOT, Range, Word, add_chains, check_tree, make_doc
from .brackets import Brackets

# The CorefUD scorer refuses a prediction whose sentence ids differ from the gold file's.
SENTENCE_IDS = "sentence_ids"

BRACKET = re.compile(r"\((?P<opening>[^()]+)(?P<single>\))?|(?P<closing>[^()]+)\)")
PART = re.compile(r"(.+)\[(\d{1,4})/\d{1,4}\]")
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
    id_field = 0
    for number, document in enumerate(_documents(sentences), 1):
        comments = document[0].comments
        if declared := comments.get("global.Entity"):
            names = declared.split("-")
            id_field = next((i for i, name in enumerate(names) if name in ("eid", "GRP")), 0)
        reader = _DocumentReader(id_field, syntax, losses)
        for sentence in document:
            reader.add_sentence(sentence)
        name = comments.get("newdoc id") or comments.get("sent_id") or f"{Path(path).stem}-{number}"
        doc = make_doc(vocab, "".join(reader.pieces).rstrip(), reader.words, name)
        sentence_ids = [sentence.comments.get("sent_id") for sentence in document]
        if all(sentence_ids):
            doc.user_data[SENTENCE_IDS] = sentence_ids
        if has_chains:
            add_chains(doc, reader.chains(), scope or comments.get("scope") or "all", losses)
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

    def __init__(self, id_field: int, syntax: bool, losses: Counter[str] | None) -> None:
        self.id_field, self.syntax, self.losses = id_field, syntax, losses
        self.pieces: list[str] = []
        self.length = 0
        self.words: list[Word] = []
        self.brackets = Brackets()

    def add_sentence(self, sentence: _Sentence) -> None:
        first = len(self.words)
        rows = [(line, [cell.strip() for cell in line.columns(10)]) for line in sentence.rows]
        word_rows: list[tuple[Line, list[str]]] = []
        gaps = _multiword_gaps(rows)
        for line, cells in rows:
            if re.fullmatch(r"\d+-\d+", cells[0]):
                continue
            misc = _misc(cells[9])
            start = len(self.words)
            # An empty node (8.1) has no text, but may open or close a mention.
            if not re.fullmatch(r"\d+\.\d+", cells[0]):
                if line.integer(cells[0], "the word's index") != len(word_rows) + 1:
                    raise line.error(f"expected word {len(word_rows) + 1}, found {cells[0]}")
                self._add_word(line, cells, misc, gaps.get(cells[0]))
                speaker = unquote(misc.get("Speaker", "")) or sentence.comments.get("speaker")
                self.words[-1].speaker = speaker
                self.words[-1].starts_sentence = not word_rows
                word_rows.append((line, cells))
            if "Entity" in misc:
                self._add_brackets(line, misc["Entity"], start)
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

    def _add_brackets(self, line: Line, marks: str, start: int) -> None:
        position = 0
        while position < len(marks):
            if not (bracket := BRACKET.match(marks, position)):
                raise line.error(f"cannot read the brackets in Entity={marks}")
            position = bracket.end()
            entity = bracket["closing"]
            if bracket["opening"]:
                fields = bracket["opening"].split("-")
                if self.id_field >= len(fields):
                    raise line.error(f"no entity id in Entity={marks}")
                entity = fields[self.id_field]
                self.brackets.open(entity, start, line)
            if bracket["closing"] or bracket["single"]:
                self.brackets.close(entity, len(self.words), line)

    def chains(self) -> list[list[Range]]:
        mentions: dict[str, list[Range]] = defaultdict(list)
        first_parts: dict[str, int] = {}
        for label, start, end in self.brackets.finish():
            part = PART.fullmatch(label)
            entity = part[1] if part else label
            if part and int(part[2]) > 1 and entity in first_parts:
                # A Span has no holes, so it runs from the first part to the last.
                record(self.losses, "gaps in discontinuous mentions filled", int(part[2]) == 2)
                position = first_parts[entity]
                mentions[entity][position] = (mentions[entity][position][0], end)
                continue
            if part:
                first_parts[entity] = len(mentions[entity])
            mentions[entity].append((start, end))
        empty = sum(start == end for chain in mentions.values() for start, end in chain)
        record(self.losses, "mentions of empty nodes dropped", empty)
        return [
            [(self.words[a].start, self.words[b - 1].end) for a, b in chain if a < b]
            for chain in mentions.values()
        ]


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
