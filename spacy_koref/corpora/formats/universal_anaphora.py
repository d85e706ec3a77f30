"""Universal Anaphora's CoNLL-U Plus, as in CODI-CRAC and ARRAU: words, speakers and chains."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...annotation import FULL_SCOPE, get_scope
from ..errors import FilePath, record
from ..files import Line, read_lines, write_text
from ..gold import Range, add_chains, join_words, make_doc
from ..layout import Layout, document_name, lay_out

COLUMNS = (
    "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC "
    "IDENTITY BRIDGING DISCOURSE_DEIXIS REFERENCE NOM_SEM"
)
MARK = re.compile(r"\)|\(([^()]*)")
NON_REFERRING = "-Pseudo"


@dataclass
class _Row:
    line: Line
    cells: dict[str, str]
    speaker: str | None
    starts_sentence: bool


@dataclass
class _Markable:
    entity: str
    start: int
    end: int = 0
    parts: int = 1


def read_universal_anaphora(
    path: FilePath,
    vocab: Vocab,
    *,
    encoding: str | None = None,
    losses: Counter[str] | None = None,
    scope: str | None = None,
    non_referring: bool = False,
) -> Iterator[Doc]:
    """Yield one Doc a `# newdoc`, with one space between words.

    scope: which mentions the corpus marks. The default is a document's `# scope`, else "all".
    non_referring: keep the `-Pseudo` markables, such as expletives, each as a chain of its own.
    """
    for number, (comments, rows) in enumerate(_documents(path, encoding), 1):
        text, words = join_words(row.cells["FORM"] for row in rows)
        for word, row in zip(words, rows, strict=True):
            word.speaker, word.starts_sentence = row.speaker, row.starts_sentence
            word.lemma, word.tag = _optional(row, "LEMMA"), _optional(row, "XPOS")
        doc = make_doc(vocab, text, words, comments.get("id") or f"{Path(path).stem}-{number}")
        chains: dict[str, list[Range]] = defaultdict(list)
        for name, markable in _markables(rows, losses).items():
            extent = words[markable.start].start, words[markable.end - 1].end
            if not markable.entity.endswith(NON_REFERRING):
                chains[markable.entity].append(extent)
            elif non_referring:
                chains[f"{markable.entity}|{name}"].append(extent)
            else:
                record(losses, "non-referring markables left out")
                continue
            # A Span has no holes, so it runs from the first part to the last.
            record(losses, "gaps in discontinuous mentions filled", markable.parts > 1)
        add_chains(doc, chains.values(), scope or comments.get("scope") or FULL_SCOPE, losses)
        yield doc


def _documents(path: FilePath, encoding: str | None) -> Iterator[tuple[dict[str, str], list[_Row]]]:
    """Yield each document's id and scope, and its rows. A speaker holds for the whole turn."""
    columns = COLUMNS.split()
    comments: dict[str, str] = {}
    rows: list[_Row] = []
    speaker, starts_sentence = None, True
    for line in read_lines(path, encoding):
        if line.text.strip() and not line.text.startswith("#"):
            rows.append(_Row(line, _cells(line, columns), speaker, starts_sentence))
            _check_index(rows)
            starts_sentence = False
            continue
        starts_sentence = True
        key, _, value = (part.strip() for part in line.text[1:].partition("="))
        if key in ("newdoc", "newdoc id"):
            if rows or "id" in comments:
                yield comments, rows
            comments, rows, speaker = {"id": value}, [], None
        elif key == "global.columns":
            columns = value.split()
            if missing := [name for name in ("ID", "FORM", "IDENTITY") if name not in columns]:
                raise line.error(f"the columns do not include {missing[0]}")
        elif key == "scope":
            comments[key] = value
        elif key in ("speaker", "turn_id", "setting"):
            speaker = value if key == "speaker" and value else None
    if rows or "id" in comments:
        yield comments, rows


def _cells(line: Line, columns: list[str]) -> dict[str, str]:
    """The published files pad their columns with spaces, and leave an empty last one out."""
    cells = line.text.split()
    needed = 1 + max(columns.index(name) for name in ("ID", "FORM", "IDENTITY"))
    if not max(needed, len(columns) - 1) <= len(cells) <= len(columns):
        raise line.error(f"expected {len(columns)} columns, found {len(cells)}")
    return dict(zip(columns, cells))


def _check_index(rows: list[_Row]) -> None:
    """Words count through the document, or from 1 in each sentence."""
    row = rows[-1]
    index = row.line.integer(row.cells["ID"], "the word's index")
    expected = int(rows[-2].cells["ID"]) + 1 if len(rows) > 1 else 1
    if index != expected and not (index == 1 and row.starts_sentence):
        raise row.line.error(f"expected word {expected}, found {index}")


def _optional(row: _Row, column: str) -> str:
    value = row.cells.get(column, "_")
    return "" if value == "_" else value


def _markables(rows: list[_Row], losses: Counter[str] | None) -> dict[str, _Markable]:
    """A closing bracket has no name: it closes what was opened last."""
    markables: dict[str, _Markable] = {}
    opened: list[tuple[_Markable, Line]] = []
    for position, row in enumerate(rows):
        line, marks = row.line, _optional(row, "IDENTITY")
        done = 0
        while done < len(marks):
            if not (mark := MARK.match(marks, done)):
                raise line.error(f"expected (EntityID=1|MarkableID=m1) or ), found {marks!r}")
            done = mark.end()
            if mark[0] == ")":
                if not opened:
                    raise line.error("a mention is closed but was never opened")
                opened.pop()[0].end = position + 1
                continue
            fields = dict(field.partition("=")[::2] for field in mark[1].split("|"))
            entity, name = fields.get("EntityID"), fields.get("MarkableID")
            if not entity or not name:
                raise line.error(f"a mention needs an EntityID and a MarkableID, in {marks!r}")
            if name not in markables:
                markables[name] = _Markable(entity, position)
                record(losses, "links to split antecedents dropped", "ElementOf" in fields)
            elif markables[name].entity == entity:
                markables[name].parts += 1
            else:
                raise line.error(f"{name} is of entity {markables[name].entity} and of {entity}")
            opened.append((markables[name], line))
    if opened:
        raise opened[-1][1].error("a mention is opened but never closed")
    return markables


def write_universal_anaphora(
    docs: Iterable[Doc], path: FilePath, *, losses: Counter[str] | None = None
) -> None:
    texts = (format_universal_anaphora(doc, n, losses=losses) for n, doc in enumerate(docs, 1))
    write_text(texts, path)


def format_universal_anaphora(
    doc: Doc, number: int = 1, *, losses: Counter[str] | None = None
) -> str:
    """One document's lines. `number`, its place in the file, names a Doc that has no id."""
    layout, name = lay_out(doc, losses, bracketed=False), document_name(doc, number)
    words, identity = layout.words, _identity_column(layout, losses)
    lines = [f"# global.columns = {COLUMNS}"] if number == 1 else []
    lines.append(f"# newdoc id = {name}")
    if (scope := get_scope(doc)) != FULL_SCOPE:
        lines.append(f"# scope = {' '.join(scope.split())}")
    speakers = [" ".join((word.speaker or "").replace("\0", " ").split()) for word in words]
    turns = {i for i, speaker in enumerate(speakers) if speaker != (speakers[i - 1] if i else "")}
    sentences = {start for start, end in layout.sentences if start < end}
    record(losses, "sentences split where the speaker changes", len(turns - sentences))
    starts, turn = sorted(sentences | turns), 0
    for sentence, (start, end) in enumerate(zip(starts, [*starts[1:], len(words)]), 1):
        if start in turns:
            turn += 1
            lines.append(f"# turn_id = {name}-t{turn}")
            if speakers[start]:
                lines.append(f"# speaker = {speakers[start]}")
        forms = [layout.form(word, "_") for word in words[start:end]]
        lines += [f"# sent_id = {name}-{sentence}", f"# text = {' '.join(forms)}"]
        for position, form in enumerate(forms, start):
            cells = dict.fromkeys(COLUMNS.split(), "")
            cells |= {"ID": str(position + 1), "FORM": form, "IDENTITY": identity[position]}
            cells |= {"LEMMA": words[position].lemma, "XPOS": words[position].tag}
            lines.append("\t".join(re.sub(r"[\s\0]", "_", cell) or "_" for cell in cells.values()))
        lines.append("")
    return "\n".join(lines) + "\n"


def _identity_column(layout: Layout, losses: Counter[str] | None) -> list[str]:
    """A word's closing brackets come first, so two mentions may cross if they share one word."""
    mentions = [(*extent, n) for n, chain in enumerate(layout.chains, 1) for extent in chain]
    mentions.sort(key=lambda mention: (mention[0], -mention[1]))
    marks = [""] * len(layout.words)
    enclosing: list[int] = []
    for number, (start, end, entity) in enumerate(mentions, 1):
        while enclosing and enclosing[-1] <= start + 1:
            enclosing.pop()
        if enclosing and enclosing[-1] < end:
            record(losses, "mentions dropped for crossing another")
            continue
        enclosing.append(end)
        marks[start] += f"(EntityID={entity}|MarkableID=markable_{number}"
        marks[end - 1] = marks[start] + ")" if end - start == 1 else ")" + marks[end - 1]
    return marks
