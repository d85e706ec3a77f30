"""CoNLL-2002 and CoNLL-2003: a word a row, first its form and last its IOB1 or IOB2 tag."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import FilePath, record
from ..files import Line, read_lines, read_text
from ..gold import add_entities, join_words, make_doc

TAG = re.compile(r"O|[BI]-\S+")
COLUMN = re.compile(r"[^ \t]+")  # not split(), which also breaks at a no-break space
DOCUMENT_START = "-DOCSTART-"


def read_conll2003(
    path: FilePath,
    vocab: Vocab,
    *,
    encoding: str | None = None,
    losses: Counter[str] | None = None,
) -> Iterator[Doc]:
    """Yield one Doc a sentence. The columns between the word and its tag are automatic: unread."""
    lines = read_lines(path, encoding or ("latin-1" if _is_latin1(path) else None))
    sentences = [list(map(_row, run)) for is_row, run in groupby(lines, _is_row) if is_row]
    widths = Counter(len(row) for rows in sentences for row in rows)
    odd = widths.total() - max(widths.values(), default=0)
    record(losses, "rows with an unusual number of columns", odd)
    taggings = [[row[-1] for row in rows] for rows in sentences]
    is_iob2 = any(map(_needs_iob2, taggings))
    for number, (rows, tags) in enumerate(zip(sentences, taggings), 1):
        text, words = join_words(row[0] for row in rows)
        entities: list[tuple[int, int, str]] = []
        for word, (previous, tag) in zip(words, pairwise(["O", *tags])):
            if tag[0] == "I" and previous[2:] == tag[2:]:
                entities[-1] = (entities[-1][0], word.end, tag[2:])
            elif tag != "O":
                # That is the rule in IOB1. In IOB2 it is a repair, the one that conlleval makes.
                record(losses, "entities opened by an I tag", is_iob2 and tag[0] == "I")
                entities.append((word.start, word.end, tag[2:]))
        words[0].starts_sentence = True
        doc = make_doc(vocab, text, words, f"{Path(path).stem}-{number}")
        add_entities(doc, entities)
        yield doc


def _is_latin1(path: FilePath) -> bool:
    """The shared tasks' files are. Much of their text would pass for CP949, but their accented
    letters mostly stand alone, where UTF-8 and CP949 have several such bytes in a row.
    """
    text = read_text(path, "latin-1")
    runs = re.findall(r"[\x80-\xff]+", text)
    return "\0" not in text and 2 * sum(len(run) == 1 for run in runs) > len(runs)


def _is_row(line: Line) -> bool:
    # In the Dutch files no blank line sets a document's mark apart.
    return bool(line.text.strip()) and not line.text.startswith(DOCUMENT_START)


def _row(line: Line) -> list[str]:
    columns = COLUMN.findall(line.text)
    if len(columns) < 2:
        raise line.error(f"expected a word and its tag, found only {columns[0]!r}")
    if not TAG.fullmatch(columns[-1]):
        raise line.error(f"expected O, B-LABEL or I-LABEL last, found {columns[-1]!r}")
    return columns


def _needs_iob2(tags: list[str]) -> bool:
    """IOB1 has a B only between two entities of one label."""
    return any(tag[0] == "B" and before[2:] != tag[2:] for before, tag in pairwise(["O", *tags]))
