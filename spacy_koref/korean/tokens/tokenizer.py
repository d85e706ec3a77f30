"""The tokenizer: surface morphemes with sentences, tags and lemmas."""

import re
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.tokens import Doc, MorphAnalysis
from spacy.util import registry
from spacy.vocab import Vocab

from ... import extensions  # noqa: F401 (adds the Doc and Span attributes)
from ...glue.language import adapt_pipeline
from ..glossary import extend_glossary
from .foreign import warn_if_foreign
from .kiwi import Piece, UserWord, analyse, load_kiwi, model_version
from .lexemes import set_lexeme_flags
from .morphology import features
from .normalize import clean_form, normalize, normalize_with_offsets
from .phrases import noun_chunks
from .tags import BLANK_TAG, NOMINAL_TAGS, moved, part_of_speech
from .wrapping import join_words

FORMAT_VERSION = 1
_USER_TAGS = (NOMINAL_TAGS - {"W_SERIAL"}) | {"VV", "VA", "MAG", "MAJ", "MM", "IC", "XR", "XPN"}
_LINE = re.compile("[^\n\r\u2028\u2029]+")
_PARAGRAPH = re.compile(r"(?s)\S.*?(?=\n[^\S\n]*\n|\Z)")
_SURROGATE = re.compile("[\ud800-\udfff]")


@registry.tokenizers("spacy_koref.KiwiTokenizer.v1")
def configure_tokenizer(split_lines: bool = True, join_lines: bool = False) -> Any:
    return partial(_create_tokenizer, split_lines=split_lines, join_lines=join_lines)


def _create_tokenizer(nlp: Language, *, split_lines: bool, join_lines: bool) -> "KiwiTokenizer":
    nlp.vocab.get_noun_chunks = noun_chunks  # type: ignore[assignment]
    adapt_pipeline(nlp)
    set_lexeme_flags(nlp)
    extend_glossary()
    return KiwiTokenizer(nlp.vocab, split_lines=split_lines, join_lines=join_lines)


class KiwiTokenizer:
    """With `split_lines` every line break ends a sentence; without it, only a blank line does.

    `join_lines` goes further than that: it also reads a word that a line break cuts as whole.
    """

    check_tokens = staticmethod(warn_if_foreign)

    def __init__(self, vocab: Vocab, *, split_lines: bool = True, join_lines: bool = False) -> None:
        self.vocab = vocab
        self.split_lines = split_lines
        self.join_lines = join_lines
        self._set_user_words(())

    def _set_user_words(self, words: tuple[UserWord, ...]) -> None:
        self.user_words = words
        self._user_forms = frozenset(form for form, _, _ in words)

    def add_word(self, form: str, tag: str = "NNP", score: float = 0.0) -> None:
        """Teach Kiwi a word, saved with the pipeline. A higher score makes it win more often."""
        form = normalize(form)
        if form.split() != [form]:
            raise ValueError(f"A user word is one eojeol or less, with no spaces: {form!r}")
        if tag not in _USER_TAGS:
            raise ValueError(f"A user word's tag is one of {sorted(_USER_TAGS)}, not {tag!r}")
        others = [word for word in self.user_words if word[:2] != (form, tag)]
        self._set_user_words((*others, (form, tag, float(score))))

    def __call__(self, text: str) -> Doc:
        if found := _SURROGATE.search(text):
            raise ValueError(
                f"Character {found.start()} is a lone surrogate, U+{ord(found[0]):04X}: "
                "the text was decoded with the wrong encoding, or cut inside a character."
            )
        normal, offsets = normalize_with_offsets(text)
        if self.join_lines:
            normal, kept = join_words(load_kiwi(self.user_words), normal, self._user_forms)
            offsets = kept if offsets is None else [offsets[position] for position in kept]
        pieces = self._analyse(normal)
        if offsets is not None:
            pieces = [
                (offsets[start], offsets[end], tag, lemma, opens)
                for start, end, tag, lemma, opens in pieces
                if offsets[start] < offsets[end]
            ]
        doc = self._make_doc(text, pieces)
        if offsets is not None:
            for token in doc:
                token.norm_ = self.vocab[clean_form(token.text) or token.text].norm_
        return doc

    def pipe(self, texts: Iterator[str], **_: Any) -> Iterator[Doc]:
        return map(self, texts)

    def _analyse(self, text: str) -> list[Piece]:
        kiwi = load_kiwi(self.user_words)
        blocks = _LINE if self.split_lines and not self.join_lines else _PARAGRAPH
        return [
            piece
            for block in blocks.finditer(text)
            for piece in moved(analyse(kiwi, block[0], self._user_forms), block.start())
        ]

    def _make_doc(self, text: str, pieces: list[Piece]) -> Doc:
        add = self.vocab.strings.add
        tags = {tag: (add(tag), part_of_speech(tag)) for tag in {piece[2] for piece in pieces}}
        words: list[str] = []
        spaces: list[bool] = []
        columns: list[int] = []
        inflected: list[tuple[int, str]] = []
        reached = 0
        for start, end, tag, lemma, opens in [*pieces, (len(text), -1, "", "", False)]:
            if reached < start and reached and text[reached] == " ":
                spaces[-1] = True
                reached += 1
            if reached < start:
                words.append(gap := text[reached:start])
                spaces.append(False)
                columns += (add(BLANK_TAG), part_of_speech(BLANK_TAG), add(gap), 0)
            if end > 0:
                if found := features(tag, lemma):
                    inflected.append((len(words), found))
                words.append(text[start:end])
                spaces.append(False)
                columns += tags[tag]
                columns += (add(lemma), opens and reached > 0)
                reached = end
        doc = Doc(self.vocab, words=words, spaces=spaces)
        if words:
            table: Any = np.array(columns, dtype=np.uint64).reshape(-1, 4)
            if pieces and pieces[0][0]:
                table[1, 3] = 0  # leading blanks belong to the first sentence
            table[0, 3] = 1
            table[:, 3] = np.where(table[:, 3], 1, -1).astype(np.uint64)
            doc.from_array(["TAG", "POS", "LEMMA", "SENT_START"], table)
        # `from_array` would parse each token's features anew.
        analyses = {
            found: MorphAnalysis(self.vocab, found) for found in {pair[1] for pair in inflected}
        }
        for index, found in inflected:
            doc[index].morph = analyses[found]
        return doc

    def to_bytes(self, **_: Any) -> bytes:
        saved = {"format": FORMAT_VERSION, "kiwi": model_version(), "user_words": self.user_words}
        return srsly.json_dumps(saved).encode()

    def from_bytes(self, data: bytes, **_: Any) -> "KiwiTokenizer":
        saved = srsly.json_loads(data)
        if saved["format"] > FORMAT_VERSION:
            raise ValueError("This tokenizer was saved by a newer spacy_koref: please upgrade.")
        if saved["kiwi"] != model_version():
            warnings.warn(
                f"This pipeline was trained with Kiwi {saved['kiwi']}, but {model_version()} is "
                "installed. Its analyses differ, so results may be worse.",
                stacklevel=2,
            )
        self._set_user_words(tuple((form, tag, score) for form, tag, score in saved["user_words"]))
        return self

    def to_disk(self, path: str | Path, **_: Any) -> None:
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, **_: Any) -> "KiwiTokenizer":
        return self.from_bytes(Path(path).read_bytes())
