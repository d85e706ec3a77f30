"""The jsonlines of neural coreference systems: `doc_key`, `sentences`, `speakers`, `clusters`.

Mentions are `[first, last]` word positions in the document, the last included. Two keys are ours
and optional: `text`, which keeps the spacing, and `scope`.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...annotation import FULL_SCOPE, get_scope
from ..errors import FilePath
from ..files import Line, read_records, write_text
from ..gold import Range, Word, add_chains, join_words, make_doc
from ..layout import document_name, lay_out

NO_SPEAKER = "-"


def read_jsonlines(
    path: FilePath,
    vocab: Vocab,
    *,
    encoding: str | None = None,
    losses: Counter[str] | None = None,
    scope: str | None = None,
    clusters_key: str = "clusters",
) -> Iterator[Doc]:
    """Yield one Doc a line. Other systems write `clusters_key="predicted_clusters"`."""
    for number, (line, document) in enumerate(read_records(path, encoding), 1):
        sentences = _lists(line, document, "sentences")
        forms = [form for sentence in sentences for form in sentence]
        if blamed := [form for form in forms if not isinstance(form, str) or not form.strip()]:
            raise line.error(f"expected words under 'sentences', found {blamed[0]!r}")
        text, words = _place([form.strip() for form in forms], document.get("text"), line)
        starts = {0, *accumulate(map(len, sentences))}
        speakers = _speakers(line, document, sentences)
        for position, (word, speaker) in enumerate(zip(words, speakers, strict=True)):
            word.starts_sentence, word.speaker = position in starts, speaker
        name = document.get("doc_key", f"{Path(path).stem}-{number}")
        doc = make_doc(vocab, text, words, str(name))
        if clusters_key in document:
            clusters = _lists(line, document, clusters_key)
            chains = [[_mention(line, mention, words) for mention in chain] for chain in clusters]
            add_chains(doc, chains, scope or str(document.get("scope") or FULL_SCOPE), losses)
        yield doc


def _lists(line: Line, document: dict[str, Any], key: str) -> list[list[Any]]:
    value = document.get(key)
    if not isinstance(value, list) or not all(isinstance(item, list) for item in value):
        raise line.error(f"expected a list of lists under {key!r}")
    return value


def _place(forms: list[str], text: object, line: Line) -> tuple[str, list[Word]]:
    if text is None:
        return join_words(forms)
    if not isinstance(text, str):
        raise line.error("expected a string under 'text'")
    words = []
    end = 0
    for form in forms:
        start = text.find(form, end)
        if start < 0 or text[end:start].strip():
            raise line.error(f"the word {form!r} does not follow at character {end} of 'text'")
        end = start + len(form)
        words.append(Word(start, end))
    if text[end:].strip():
        raise line.error(f"'text' goes on after the last word, at character {end}")
    return text, words


def _speakers(line: Line, document: dict[str, Any], sentences: list[list[str]]) -> list[str | None]:
    if not document.get("speakers"):
        return [None] * sum(map(len, sentences))
    speakers = _lists(line, document, "speakers")
    if list(map(len, speakers)) != list(map(len, sentences)):
        raise line.error("'speakers' must name one speaker for each word of 'sentences'")
    names = (name for sentence in speakers for name in sentence)
    return [None if name in (None, "", NO_SPEAKER) else str(name) for name in names]


def _mention(line: Line, mention: object, words: list[Word]) -> Range:
    match mention:
        case [int(first), int(last)] if 0 <= first <= last < len(words):
            return words[first].start, words[last].end
    raise line.error(f"expected a mention as [first, last] of {len(words)} words, not {mention!r}")


def write_jsonlines(
    docs: Iterable[Doc], path: FilePath, *, losses: Counter[str] | None = None
) -> None:
    write_text((format_jsonlines(doc, n, losses=losses) for n, doc in enumerate(docs, 1)), path)


def format_jsonlines(doc: Doc, number: int = 1, *, losses: Counter[str] | None = None) -> str:
    """One document's line. `number`, its place in the file, names a Doc that has no id."""
    layout = lay_out(doc, losses, bracketed=False)
    sentences = [layout.words[start:end] for start, end in layout.sentences]
    document = {
        "doc_key": document_name(doc, number),
        "sentences": [[layout.text[w.start : w.end] for w in words] for words in sentences],
        "speakers": [[word.speaker or NO_SPEAKER for word in words] for words in sentences],
        "clusters": [[[start, end - 1] for start, end in chain] for chain in layout.chains],
        "text": layout.text,
    }
    if get_scope(doc) != FULL_SCOPE:
        document["scope"] = get_scope(doc)
    return json.dumps(document, ensure_ascii=False) + "\n"
