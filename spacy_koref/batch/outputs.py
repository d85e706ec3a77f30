"""The output formats: `render` makes a document's piece, and `write` joins pieces in a file."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from spacy.tokens import Doc, DocBin

from .. import blank, rewrite
from ..annotation import DOC_ID, SPEAKERS_KEY, get_spans
from ..coref.resolved import resolved_mentions, resolved_text
from ..corpora.formats import FORMATTERS
from .parts import ChangedText, Changes, stripped
from .records import to_record
from .sentences import sentence_records
from .settings import Writing
from .spreadsheets import TABLES, header, to_csv

# JSON allows these unescaped, but some readers would end a line there or a terminal obey them.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029]")
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f]")


def render(doc: Doc, number: int, writing: Writing, losses: Counter[str]) -> bytes:
    """`number` is the document's place in its file, which keeps CorefUD's entity ids unique."""
    if writing.format in ("docbin", "html"):
        return DocBin(docs=[doc], store_user_data=True).to_bytes()
    if writing.format in FORMATTERS:
        return FORMATTERS[writing.format](doc, number, losses=losses).encode()
    if writing.format in TABLES:
        return to_csv(TABLES[writing.format][1](doc), losses)
    if writing.format == "json":
        return _json_line(to_record(doc, **writing.rewriting))
    if writing.format == "sentences":
        return b"".join(map(_json_line, sentence_records(doc, rewrite(doc, **writing.rewriting))))
    if writing.format == "rewritten":
        rewriting = rewrite(doc, **writing.rewriting)
        text = _with_speakers(doc, rewriting.text, rewriting.changes)
    elif writing.format == "resolved":
        text = _with_speakers(doc, resolved_text(doc), resolved_mentions(doc))
    else:
        text = _report(to_record(doc))
    if writing.headings:
        text = f"==> {one_line(str(doc.user_data.get(DOC_ID, '-')))} <==\n{text}\n"
    return text.encode() + b"\n"


def write(pieces: Iterable[bytes], format: str, file: BinaryIO) -> None:
    if format == "docbin":
        docs = DocBin(store_user_data=True)
        for piece in pieces:
            docs.merge(DocBin(store_user_data=True).from_bytes(piece))
        pieces = [docs.to_bytes()]
    elif format == "html":
        from ..display import render as render_page

        vocab = blank().vocab
        found = (doc for piece in pieces for doc in DocBin().from_bytes(piece).get_docs(vocab))
        pieces = [render_page(found).encode()]
    elif format in TABLES:
        pieces = _under(header(format), pieces)
    is_terminal = file.isatty()
    for piece in pieces:
        # Control characters in the user's text must not act on their terminal.
        file.write(_CONTROLS.sub(" ", piece.decode()).encode() if is_terminal else piece)
        file.flush()


def one_line(text: str) -> str:
    """Line breaks and terminal controls in the user's text must not act on the output."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _under(heading: bytes, pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The heading waits for the first piece, so that a job that fails writes nothing."""
    for number, piece in enumerate(pieces):
        yield piece if number else heading + piece


def _json_line(record: dict[str, Any]) -> bytes:
    line = json.dumps(record, ensure_ascii=False)
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", line).encode() + b"\n"


def _with_speakers(doc: Doc, text: str, changes: Changes) -> str:
    """A dialogue's changed text, as `speaker: words`. A turn's further lines are indented."""
    changed = ChangedText(text, changes)
    turns = [
        f"{one_line(turn.label_)}: " + "\n  ".join(changed.between(*stripped(turn)).splitlines())
        for turn in get_spans(doc, SPEAKERS_KEY)
    ]
    return "\n".join(turns) or text


def _report(record: dict[str, Any]) -> str:
    arcs = record["arcs"]
    graphs = [_CONTROLS.sub(" ", s["amr"]) for s in record["sentences"] if "amr" in s]
    turns = [one_line(f"{turn['speaker']}: {turn['text']}") for turn in record["turns"]]
    sections = {
        **({"Turns": turns} if turns else {}),
        "Entities": [f"{one_line(e['text'])} ({e['label']})" for e in record["entities"]],
        "Chains": [
            " = ".join(one_line(m["text"]) for m in c["mentions"])
            + (f" (speaker {one_line(c['speaker'])})" if c["speaker"] and record["turns"] else "")
            for c in record["chains"]
        ],
        "Parse": [
            one_line(
                arc["text"] + ("" if arc["head"] is None else f" → {arcs[arc['head']]['text']}")
            )
            + f" ({arc['dep']})"
            for arc in arcs
        ],
        "AMR": [line for graph in graphs for line in graph.split("\n")],
    }
    return "\n".join(
        "\n  ".join([title, *(lines or ["(none)"])]) for title, lines in sections.items()
    )
