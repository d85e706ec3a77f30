"""The output formats: `render` makes a document's piece, and `write` joins pieces in a file."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, BinaryIO

from spacy.tokens import Doc, DocBin

from .. import blank
from ..annotation import DOC_ID
from ..coref.resolved import resolved_text
from ..corpora.formats import FORMATTERS
from .records import to_record
from .settings import Writing

# JSON allows these unescaped, but some readers would end a line there or a terminal obey them.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029]")
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f]")


def render(doc: Doc, number: int, writing: Writing, losses: Counter[str]) -> bytes:
    """`number` is the document's place in its file, which keeps CorefUD's entity ids unique."""
    if writing.format in ("docbin", "html"):
        return DocBin(docs=[doc], store_user_data=True).to_bytes()
    if writing.format in FORMATTERS:
        return FORMATTERS[writing.format](doc, number, losses=losses).encode()
    if writing.format == "json":
        line = json.dumps(to_record(doc), ensure_ascii=False)
        return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", line).encode() + b"\n"
    text = resolved_text(doc) if writing.format == "resolved" else _report(to_record(doc))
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
    is_terminal = file.isatty()
    for piece in pieces:
        # Control characters in the user's text must not act on their terminal.
        file.write(_CONTROLS.sub(" ", piece.decode()).encode() if is_terminal else piece)
        file.flush()


def one_line(text: str) -> str:
    """Line breaks and terminal controls in the user's text must not act on the output."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _report(record: dict[str, Any]) -> str:
    arcs = record["arcs"]
    graphs = [_CONTROLS.sub(" ", s["amr"]) for s in record["sentences"] if "amr" in s]
    sections = {
        "Entities": [f"{one_line(e['text'])} ({e['label']})" for e in record["entities"]],
        "Chains": [
            " = ".join(one_line(m["text"]) for m in c["mentions"]) for c in record["chains"]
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
