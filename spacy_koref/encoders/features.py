"""Integer features of tokens, computed once for each distinct token of a batch."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from struct import Struct
from zlib import crc32

import numpy as np
from spacy.tokens import Doc

from ..korean.tokens.normalize import clean_form
from ..korean.tokens.vectors import vector_key
from ..nn.sequences import blocks_of
from ..words import all_sentence_lengths, is_blank

_SYLLABLES = 8
# The columns of `syllables` that hold the first, the last, the first two and the last two.
EDGE_SYLLABLES = [_SYLLABLES, _SYLLABLES + 2, _SYLLABLES + 4, _SYLLABLES + 5]
# The columns of `grammar`.
GRAMMAR = ("tag", "first tag", "last tag", "ending", "shape")
_DESCRIPTION = Struct(f"={8 + _SYLLABLES}q")
_REMEMBERED = 50_000
_descriptions: dict[int, bytes] = {}
_DIGITS_AS_ZERO = str.maketrans("123456789", "000000000")


@dataclass
class TokenFeatures:
    """Hashes have a row for each distinct token, and `kinds` names the row of each token."""

    kinds: np.ndarray
    spacing: np.ndarray
    sentence_lengths: np.ndarray
    vector_keys: np.ndarray
    forms: np.ndarray
    grammar: np.ndarray
    syllables: np.ndarray

    def blocks(self) -> Iterator["TokenFeatures"]:
        """Runs of whole sentences, so that memory does not grow with a Doc's length."""
        for sentences, rows in blocks_of(self.sentence_lengths):
            kinds, spacing = self.kinds[rows], self.spacing[rows]
            yield replace(
                self,
                kinds=kinds,
                spacing=spacing,
                sentence_lengths=self.sentence_lengths[sentences],
            )


def extract_features(docs: list[Doc]) -> TokenFeatures:
    strings = docs[0].vocab.strings
    table = np.concatenate([doc.to_array(["ORTH", "LEMMA", "TAG"]).reshape(-1, 3) for doc in docs])
    texts, lemmas, tags = table.T
    identity = texts + lemmas * np.uint64(31) + tags * np.uint64(1009)
    keys, first, kinds = np.unique(identity, return_index=True, return_inverse=True)
    if len(_descriptions) > _REMEMBERED:
        _descriptions.clear()
    rows = [_descriptions.get(key, b"") for key in keys.tolist()]
    for row in [row for row, known in enumerate(rows) if not known]:
        text, lemma, tag = table[first[row]].tolist()
        rows[row] = _describe(strings[text], strings[lemma], strings[tag])
        _descriptions[keys.item(row)] = rows[row]
    described = np.frombuffer(bytearray().join(rows), dtype=np.int64).reshape(len(rows), -1)
    return TokenFeatures(
        kinds=kinds,
        spacing=np.concatenate([_spacing(doc) for doc in docs]),
        sentence_lengths=all_sentence_lengths(docs),
        vector_keys=described[:, 0],
        forms=described[:, 1:3],
        grammar=described[:, 3:8],
        syllables=_syllable_features(described[:, 8:]),
    )


def _spacing(doc: Doc) -> np.ndarray:
    """0 to 3: whether a gap comes before the token, and after it."""
    blank = is_blank(doc)
    after = (doc.to_array("SPACY") == 1) | np.append(blank[1:], True)
    before = np.append(True, (after | blank)[:-1])
    return 2 * before + after


def _describe(text: str, lemma: str, tag: str) -> bytes:
    text = clean_form(text).translate(_DIGITS_AS_ZERO)
    if not text.strip():
        text = lemma = " "
    tags = tag.split("+")
    morphemes = lemma.split("+") if len(tags) > 1 else [lemma or text]
    ending = morphemes[-1] if len(tags) > 1 else ""
    shape = f"{text[0].isupper()}{text.isupper()}{text.isascii()}{min(len(text), 7)}"
    form = f"{text}/{tags[0]}".encode()
    kept = text if len(text) <= _SYLLABLES else text[: _SYLLABLES // 2] + text[-_SYLLABLES // 2 :]
    return _DESCRIPTION.pack(
        vector_key(morphemes[0], tags[0]),
        crc32(form),
        crc32(form[::-1]),
        *[
            crc32(f"{n}{part}".encode())
            for n, part in enumerate((tag, tags[0], tags[-1], ending, shape))
        ],
        *map(ord, kept.ljust(_SYLLABLES, "\0")),
    )


def _syllable_features(points: np.ndarray) -> np.ndarray:
    """From code points padded with 0: each syllable, those at the edges, and the edge pairs."""
    rows, length = np.arange(len(points)), (points > 0).sum(axis=1)
    first, second = points[:, 0], points[:, 1]
    last, before_last = points[rows, length - 1], points[rows, length - 2] * (length > 1)
    pairs = [(first * 70_001 + second) * (length > 1), (last * 70_001 + before_last) * (length > 2)]
    edges = np.stack([first, second, last, before_last, *pairs], axis=1)
    salted = np.where(edges > 0, edges * 7 + np.arange(1, 7), 0)
    features = np.concatenate([points * 7, salted], axis=1)
    return np.where(features > 0, (features * 2_654_435 >> 7) + 1, 0)
