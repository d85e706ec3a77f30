"""AMR corpora: PENMAN graphs, each under comments with its `::id` and its sentence, `::snt`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...annotation import DOC_ID, get_speakers
from ...annotation.graphs import Record, get_penman, get_records, set_record
from ..errors import FilePath, record
from ..files import Line, read_blocks, write_text
from ..gold import make_doc, split_words

_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"')
_FIELD = re.compile(r"(?:^#+\s*|\s)::(\S+)")
_MAX_DEPTH = 200  # penman reads and writes by recursion


def read_penman(
    path: FilePath,
    vocab: Vocab,
    *,
    encoding: str | None = None,
    losses: Counter[str] | None = None,
) -> Iterator[Doc]:
    """Yield one Doc a graph, split at whitespace. The graph is `doc[:]._.amr`."""
    for block in read_blocks(path, encoding):
        comments = [line for line in block if line.text.lstrip().startswith("#")]
        lines = [line for line in block if line not in comments]
        fields = _fields(comments)
        if not lines:
            if "snt" in fields:
                raise block[-1].error("a sentence with no graph")
            continue
        graph = _checked_graph(lines, losses)
        if not (text := fields.get("snt")):
            raise lines[0].error("a graph with no sentence: expected '# ::snt ...' above it")
        words = split_words(text)
        words[0].starts_sentence = True
        doc = make_doc(vocab, text, words, fields.get("id") or f"line-{block[0].number}")
        set_record(doc[:], Record(graph))
        yield doc


def _fields(comments: list[Line]) -> dict[str, str]:
    fields = {}
    for line in comments:
        text = line.text.strip()
        if sentence := re.match(r"#+\s*::snt(\s.*|$)", text, re.DOTALL):
            fields["snt"] = sentence[1].strip()  # the whole line, which may hold "::"
        else:
            _, *parts = _FIELD.split(text)
            fields.update(zip(parts[::2], map(str.strip, parts[1::2])))
    return fields


def _checked_graph(lines: list[Line], losses: Counter[str] | None) -> str:
    import penman

    # The published Korean corpus has a control character, U+001D, between two roles.
    texts = [re.sub(r"\s", " ", line.text) for line in lines]
    _check_brackets(lines, texts)
    try:
        tree = penman.parse("\n".join(texts))
    except penman.DecodeError as error:
        line = lines[min(max(error.lineno or 1, 1), len(lines)) - 1]
        raise line.error(f"column {(error.offset or 0) + 1}: {error.message}") from error

    def error_at(pattern: str, cause: str) -> Exception:
        places = [line for line, text in zip(lines, texts) if re.search(pattern, text)]
        return (places or lines)[-1].error(cause)

    seen: set[str] = set()
    for variable, branches in _nodes(tree.node):
        opening = rf"\(\s*{re.escape(variable or ')')}(\s|/|\)|$)"
        if not dict(branches).get("/"):
            raise error_at(opening, f"the node '{variable or '()'}' has no concept")
        if variable in seen:
            raise error_at(opening, f"the variable '{variable}' is defined twice")
        seen.add(variable)
        for role, target in branches:
            if target is None or role == ":":
                pattern = rf"{re.escape(role)}\s*(:|\)|$)"
                raise error_at(pattern, f"the role '{role}' of '{variable}' is incomplete")
        atoms = [branch for branch in branches if not isinstance(branch[1], tuple)]
        record(losses, "repeated triples dropped", len(atoms) - len(set(atoms)))
        branches[:] = [branch for i, branch in enumerate(branches) if branch not in branches[:i]]
    return penman.format(tree, indent=None)


def _nodes(node: tuple[str, list[Any]]) -> Iterator[tuple[str, list[Any]]]:
    yield node
    for _, target in node[1]:
        if isinstance(target, tuple):
            yield from _nodes(target)


def _check_brackets(lines: list[Line], texts: list[str]) -> None:
    """penman stops at the bracket that closes a graph, and would lose what follows in silence."""
    depth, is_closed = 0, False
    for line, text in zip(lines, texts):
        for column, character in enumerate(_STRING.sub(lambda s: "_" * len(s[0]), text), 1):
            if character == "#" and text[column - 2] == " ":
                break
            if character != " " and (is_closed or (not depth and character != "(")):
                cause = "text after the end of the graph" if is_closed else "expected '('"
                raise line.error(f"column {column}: {cause}")
            depth += (character == "(") - (character == ")")
            is_closed |= character == ")" and not depth
            if depth > _MAX_DEPTH:
                raise line.error(f"column {column}: more than {_MAX_DEPTH} nested nodes")
    if depth:
        raise lines[-1].error(f"the graph ends with {depth} '(' still open")


def format_penman(doc: Doc, number: int = 1, *, losses: Counter[str] | None = None) -> str:
    """A Doc's graphs, each with its id, sentence and speaker. `number` names a Doc with no id."""
    import penman
    from penman.models.amr import model

    spans = [span for span, _ in get_records(doc)]
    if not spans and doc.text.strip():
        raise ValueError("This Doc has no AMR graphs. Run a pipeline with the 'amr' component.")
    spans = [span for span in spans if span.text.strip()]
    name = " ".join(str(doc.user_data.get(DOC_ID, f"doc{number}")).split())
    blocks, speakers = [], get_speakers(doc)
    for position, span in enumerate(spans, 1):
        graph = get_penman(span)
        assert graph is not None
        record(losses, "sentences respaced", graph.metadata["snt"] != span.text.strip())
        graph.metadata = {"id": f"{name}.{position}" if len(spans) > 1 else name, **graph.metadata}
        if speaker := next(speakers[token.i] for token in span if token.text.strip()):
            graph.metadata["speaker"] = " ".join(speaker.split())
        blocks.append(penman.encode(graph, model=model, indent=4) + "\n\n")
    return "".join(blocks)


def write_penman(
    docs: Iterable[Doc], path: FilePath, *, losses: Counter[str] | None = None
) -> None:
    write_text((format_penman(doc, n, losses=losses) for n, doc in enumerate(docs, 1)), path)
