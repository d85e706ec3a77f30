"""Write CoNLL-U, with chains as CorefUD's `Entity=` brackets."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from spacy.tokens import Doc

from ...annotation import FULL_SCOPE, get_scope, has_coreference
from ...annotation.references import DROPPED_KEY
from ..errors import FilePath, record
from ..files import write_text
from ..layout import Layout, document_name, lay_out
from .conllu import ESCAPED, SENTENCE_IDS
from .corefud import PREDICATE, REFERENT
from .corefud_writer import EmptyNode, clusters_with_antecedents, empty_nodes, entity_marks

ESCAPES = {character: "\\" + letter for letter, character in ESCAPED.items()}


def write_conllu(
    docs: Iterable[Doc], path: FilePath, *, losses: Counter[str] | None = None
) -> None:
    write_text((format_conllu(doc, n, losses=losses) for n, doc in enumerate(docs, 1)), path)


def format_conllu(doc: Doc, number: int = 1, *, losses: Counter[str] | None = None) -> str:
    """One document's lines. `number`, its place in the file, keeps entity ids unique there."""
    layout = lay_out(doc, losses, bracketed=True, clusters=clusters_with_antecedents(doc))
    if not layout.words:
        record(losses, "blank documents dropped")
        return ""
    name = document_name(doc, number)
    lines = [f"# newdoc id = {name}"]
    if has_coreference(doc) or DROPPED_KEY in doc.spans:
        lines.append("# global.Entity = eid-etype-head-other")
    if get_scope(doc) != FULL_SCOPE:
        lines.append(f"# scope = {get_scope(doc)}")
    sentence_ids = doc.user_data.get(SENTENCE_IDS, ())
    if len(sentence_ids) != len(layout.sentences):
        prefix = re.sub(r"[ /]", "_", name)
        sentence_ids = [f"{prefix}-{n}" for n in range(1, len(layout.sentences) + 1)]
    brackets = entity_marks(doc, layout, number)
    nodes = empty_nodes(doc, layout, number, losses) if DROPPED_KEY in doc.spans else None
    for sentence_id, (start, end) in zip(sentence_ids, layout.sentences, strict=True):
        rows = _sentence(layout, start, end, brackets, nodes)
        lines += [f"# sent_id = {sentence_id}", *rows, ""]
    return "\n".join(lines) + "\n"


def _sentence(
    layout: Layout,
    start: int,
    end: int,
    brackets: dict[int, str],
    nodes: dict[int, list[EmptyNode]] | None,
) -> list[str]:
    words = layout.words[start:end]
    speaker = words[0].speaker or ""
    # A comment names one speaker for the sentence. Anything else is marked word by word.
    one_speaker = all(word.speaker == _cell(speaker) for word in words)
    rows: list[str] = []
    text = ""
    for position, (word, arc) in enumerate(zip(words, _arcs(layout, start, end)), start):
        is_last = position + 1 == len(layout.words)
        gap = " " if is_last else layout.text[word.end : layout.words[position + 1].start]
        misc = [f"Entity={brackets[position]}"] if position in brackets else []
        if gap != " ":
            misc.append(f"SpacesAfter={_escape(gap)}" if gap else "SpaceAfter=No")
        if position == 0 and word.start:
            misc.append(f"SpacesBefore={_escape(layout.text[: word.start])}")
        if word.speaker and not one_speaker:
            misc.append(f"Speaker={_quote(word.speaker)}")
        pos = "X" if word.pos == "SPACE" else word.pos
        # Empty nodes hang in the enhanced graph, which must then hold the words too.
        enhanced = ":".join(arc) if nodes is not None and arc[0] else ""
        cells = [layout.form(word), word.lemma, pos, word.tag, word.morph, *arc, enhanced]
        rows += _empty_rows((nodes or {}).get(position, ()), position, start)
        rows.append(
            "\t".join([str(position - start + 1), *map(_cell, cells), "|".join(misc) or "_"])
        )
        text += layout.form(word) + (" " if gap else "")
    return [
        *([f"# speaker = {speaker}"] if one_speaker else []),
        f"# text = {text.rstrip()}",
        *rows,
    ]


def _arcs(layout: Layout, start: int, end: int) -> list[tuple[str, str]]:
    """Heads and labels with one root, to which the roots of joined sentences attach."""
    arcs = []
    root = None
    for position, word in enumerate(layout.words[start:end], start):
        if word.head is None:
            arcs.append(("", ""))
        elif word.head != position and start <= word.head < end:
            arcs.append((str(word.head - start + 1), word.dep))
        elif root is None:
            root = str(position - start + 1)
            arcs.append(("0", "root"))
        else:
            arcs.append((root, "parataxis"))
    return arcs


def _empty_rows(nodes: Iterable[EmptyNode], position: int, start: int) -> Iterator[str]:
    """The nodes before the word at `position`, in a sentence that starts at `start`."""
    for number, (bracket, head, (first, end), speaker) in enumerate(nodes, 1):
        misc = [f"Entity={bracket}"]
        if end - first > 1:
            misc.append(f"{PREDICATE}={first - start + 1}-{end - start}")
        if speaker:
            misc.append(f"{REFERENT}={_quote(speaker)}")
        cells = [f"{position - start}.{number}", "_", "_", "PRON", "_", "_", "_", "_"]
        yield "\t".join([*cells, f"{head - start + 1}:nsubj", "|".join(misc)])


def _quote(label: str) -> str:
    return re.sub(r"[\s|%=\0]", lambda match: quote(match[0]), label)


def _cell(value: str) -> str:
    return re.sub(r"[\s\0]", " ", value).strip() or "_"


def _escape(spaces: str) -> str:
    return "".join(ESCAPES.get(character, f"\\u{ord(character):04X}") for character in spaces)
