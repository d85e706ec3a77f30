"""Write CoNLL-U, with chains as CorefUD's `Entity=` brackets."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from urllib.parse import quote

from spacy.tokens import Doc

from ...annotation import FULL_SCOPE, get_scope, has_coreference
from ..errors import FilePath, record
from ..files import write_text
from ..layout import Layout, document_name, lay_out
from .conllu import ESCAPED, SENTENCE_IDS

ESCAPES = {character: "\\" + letter for letter, character in ESCAPED.items()}


def write_conllu(
    docs: Iterable[Doc], path: FilePath, *, losses: Counter[str] | None = None
) -> None:
    write_text((format_conllu(doc, n, losses=losses) for n, doc in enumerate(docs, 1)), path)


def format_conllu(doc: Doc, number: int = 1, *, losses: Counter[str] | None = None) -> str:
    """One document's lines. `number`, its place in the file, keeps entity ids unique there."""
    layout = lay_out(doc, losses, bracketed=True)
    if not layout.words:
        record(losses, "blank documents dropped")
        return ""
    name = document_name(doc, number)
    lines = [f"# newdoc id = {name}"]
    if has_coreference(doc):
        lines.append("# global.Entity = eid-etype-head-other")
    if get_scope(doc) != FULL_SCOPE:
        lines.append(f"# scope = {get_scope(doc)}")
    sentence_ids = doc.user_data.get(SENTENCE_IDS, ())
    if len(sentence_ids) != len(layout.sentences):
        prefix = re.sub(r"[ /]", "_", name)
        sentence_ids = [f"{prefix}-{n}" for n in range(1, len(layout.sentences) + 1)]
    brackets = _brackets(layout, number)
    for sentence_id, (start, end) in zip(sentence_ids, layout.sentences, strict=True):
        lines += [f"# sent_id = {sentence_id}", *_sentence(layout, start, end, brackets), ""]
    return "\n".join(lines) + "\n"


def _sentence(layout: Layout, start: int, end: int, brackets: dict[int, str]) -> list[str]:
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
            misc.append("Speaker=" + re.sub(r"[\s|%=\0]", lambda m: quote(m[0]), word.speaker))
        pos = "X" if word.pos == "SPACE" else word.pos
        cells = [layout.form(word), word.lemma, pos, word.tag, word.morph, *arc, ""]
        rows.append("\t".join([str(len(rows) + 1), *map(_cell, cells), "|".join(misc) or "_"]))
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


def _brackets(layout: Layout, number: int) -> dict[int, str]:
    """Each word's `Entity` value, in the order that the UD validator asks for."""
    mentions = [
        (start, end, f"d{number}.e{entity}")
        for entity, chain in enumerate(layout.chains, 1)
        for start, end in chain
    ]
    opening: dict[int, str] = defaultdict(str)
    single: dict[int, str] = defaultdict(str)
    closing: dict[int, str] = defaultdict(str)
    for start, end, entity in sorted(mentions, key=lambda mention: (mention[0], -mention[1])):
        bracket = f"({entity}--{_head(layout, start, end) - start + 1}"
        if end - start == 1:
            single[start] = f"{bracket})"
        else:
            opening[start] += bracket
            closing[end - 1] = f"{entity})" + closing[end - 1]
    return {
        word: closing[word] + opening[word] + single[word]
        if opening[word]
        else single[word] + closing[word]
        for word in {*opening, *single, *closing}
    }


def _head(layout: Layout, start: int, end: int) -> int:
    """The last word whose head is outside the mention. With no parse, that is its last word."""
    for position in reversed(range(start, end)):
        head = layout.words[position].head
        if head is None or head == position or not start <= head < end:
            return position
    return end - 1


def _cell(value: str) -> str:
    return re.sub(r"[\s\0]", " ", value).strip() or "_"


def _escape(spaces: str) -> str:
    return "".join(ESCAPES.get(character, f"\\u{ord(character):04X}") for character in spaces)
