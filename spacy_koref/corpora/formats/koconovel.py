"""KoCoNovel: a folder a novel, with passages in text.jsonl and their chains in coref.jsonl."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import CorpusError, FilePath, record
from ..files import Line, read_records
from ..gold import Range, add_chains, make_doc, split_words, trim

VIEW = "reader_separate"
Mention = tuple[int, int, str]


def read_koconovel(
    path: FilePath,
    vocab: Vocab,
    *,
    encoding: str | None = None,
    losses: Counter[str] | None = None,
) -> Iterator[Doc]:
    """Yield one Doc a passage, from one novel's folder or from a folder of novels."""
    novels = sorted(file.parent for file in Path(path).rglob("coref.jsonl"))
    if not novels:
        raise CorpusError(path, None, "expected a folder that holds text.jsonl and coref.jsonl")
    for novel in novels:
        for passage_id, text, marked in _passages(novel, encoding):
            chains = _locate(text, marked, losses)
            if chains is None:
                record(losses, "passages dropped for wrong offsets")
                continue
            edges = [edge for chain in chains for mention in chain for edge in mention]
            doc = make_doc(vocab, text, split_words(text, edges), passage_id)
            add_chains(doc, chains, "people", losses)
            yield doc


def _passages(novel: Path, encoding: str | None) -> Iterator[tuple[str, str, list[list[Mention]]]]:
    """Pair the nth text of an id with its nth chains: 42_Youth uses its ids up to four times."""
    texts: dict[str, list[tuple[Line, str]]] = defaultdict(list)
    for line, passage in read_records(novel / "text.jsonl", encoding):
        texts[_string(line, passage, "doc_id")].append((line, _string(line, passage, "text")))
    uses: Counter[str] = Counter()
    for line, passage in read_records(novel / "coref.jsonl", encoding):
        name = _string(line, passage, "doc_id")
        if not texts[name]:
            raise line.error(f"text.jsonl has no passage for {name!r}")
        uses[name] += 1
        passage_id = name if uses[name] == 1 else f"{name}-{uses[name]}"
        yield passage_id, texts[name].pop(0)[1], _chains(line, passage.get(VIEW))
    for name, unused in texts.items():
        if unused:
            raise unused[0][0].error(f"coref.jsonl has no chains for {name!r}")


def _string(line: Line, passage: dict[str, Any], key: str) -> str:
    if not isinstance(value := passage.get(key), str):
        raise line.error(f"expected a string under {key!r}")
    return value


def _chains(line: Line, chains: object) -> list[list[Mention]]:
    if not isinstance(chains, list) or not all(isinstance(chain, list) for chain in chains):
        raise line.error(f"expected a list of chains under {VIEW!r}")
    return [[_mention(line, mention) for mention in chain] for chain in chains]


def _mention(line: Line, mention: object) -> Mention:
    match mention:
        case [start, end, str(text), *_] if text.strip():
            return line.integer(start, "an offset"), line.integer(end, "an offset"), text
    raise line.error(f"expected a mention as [start, end, text], found {mention!r}")


def _locate(
    text: str, marked: list[list[Mention]], losses: Counter[str] | None
) -> list[list[Range]] | None:
    """Check each mention against the text. Return None if one cannot be placed with certainty."""
    chains: list[list[Range]] = []
    moved = 0
    for mentions in marked:
        chains.append([])
        for start, end, words in mentions:
            if text[start:end] != words:
                start = text.find(words)
                if start < 0 or start != text.rfind(words):
                    return None
                moved += 1
            chains[-1].append(trim(text, start, start + len(words)))
    record(losses, "mentions moved to their text", moved)
    return chains
