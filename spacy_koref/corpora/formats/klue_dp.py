"""KLUE-DP: one eojeol a row, with its morphemes, tags, head and Sejong-style label."""

from collections import Counter
from collections.abc import Iterator

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import FilePath
from ..gold import ROOT, Word, check_tree, make_doc
from .klue import read_sentences


def read_klue_dp(
    path: FilePath,
    vocab: Vocab,
    *,
    encoding: str | None = None,
    losses: Counter[str] | None = None,
) -> Iterator[Doc]:
    """Yield one Doc a sentence and one token an eojeol. The root's label becomes `ROOT`.

    `losses` is accepted as by every reader; this format has nothing to repair.
    """
    for sentence_id, lines in read_sentences(path, encoding):
        forms: list[str] = []
        words: list[Word] = []
        heads: list[int] = []
        for position, line in enumerate(lines):
            number, form, lemma, tag, head, dep = (cell.strip() for cell in line.columns(6))
            if line.integer(number, "the word's index") != position + 1:
                raise line.error(f"expected word {position + 1}, found {number}")
            if not form:
                raise line.error("the word is empty")
            heads.append(line.integer(head, "the head"))
            start = words[-1].end + 1 if words else 0
            word = Word(start, start + len(form), lemma="+".join(lemma.split()), tag=tag)
            word.head, word.dep = (heads[-1] - 1, dep) if heads[-1] else (position, ROOT)
            forms.append(form)
            words.append(word)
        check_tree(heads, lines)
        yield make_doc(vocab, " ".join(forms), words, sentence_id)
