"""Integer features of tokens, computed once for each distinct token of a batch."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from struct import Struct
from zlib import crc32

import numpy as np
from spacy.tokens import Doc

from ..korean.tokens.normalize import clean_form
from ..korean.tokens.vectors import vector_key
from ..nn.sequences import blocks_of
from ..words import all_sentence_lengths, is_blank, shifted

_SYLLABLES = 8
# The columns of `syllables` that hold the first, the last, the first two and the last two.
EDGE_SYLLABLES = [_SYLLABLES, _SYLLABLES + 2, _SYLLABLES + 4, _SYLLABLES + 5]
# The columns of `grammar`.
GRAMMAR = ("tag", "first tag", "last tag", "ending", "shape")
_DESCRIPTION = Struct(f"={14 + _SYLLABLES}q")
_REMEMBERED = 50_000
_Kind = tuple[int, ...]  # the text, the lemma and the tag
_descriptions: dict[_Kind, bytes] = {}
_READ: list[int | str] = ["ORTH", "LEMMA", "TAG", "POS", "SPACY", "SENT_START"]
_KEPT_TOKENS = 4096
_latest: "tuple[list[bytes], TokenFeatures] | None" = None
_DIGITS_AS_ZERO = str.maketrans("123456789", "000000000")


@dataclass(frozen=True)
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
            if rows == slice(0, len(self.kinds)):
                yield self
                return
            used, kinds = np.unique(self.kinds[rows], return_inverse=True)
            tables = self.vector_keys, self.forms, self.grammar, self.syllables
            layout = self.spacing[rows], self.sentence_lengths[sentences]
            yield TokenFeatures(kinds, *layout, *(table[used] for table in tables))


def extract_features(docs: list[Doc]) -> TokenFeatures:
    """The entity patterns ask for the batch that the encoder has just read, so it is kept."""
    global _latest
    tables = [doc.to_array(_READ).reshape(-1, len(_READ)) for doc in docs]
    stamp, latest = [table.tobytes() for table in tables], _latest
    if latest is not None and latest[0] == stamp:
        return latest[1]
    features = _extract(docs, np.concatenate(tables))
    _latest = (stamp, features) if len(features.kinds) <= _KEPT_TOKENS else None
    return features


def _extract(docs: list[Doc], table: np.ndarray) -> TokenFeatures:
    strings = docs[0].vocab.strings
    numbers: dict[_Kind, int] = {}
    kinds = [numbers.setdefault(kind, len(numbers)) for kind in zip(*table[:, :3].T.tolist())]
    if len(_descriptions) > _REMEMBERED:
        _descriptions.clear()
    rows = bytearray()
    for kind in numbers:
        if (row := _descriptions.get(kind)) is None:
            row = _descriptions[kind] = _describe(*(strings[part] for part in kind))
        rows += row
    described = np.frombuffer(rows, dtype=np.int64).reshape(len(numbers), -1)
    return TokenFeatures(
        kinds=np.array(kinds),
        spacing=np.concatenate([_spacing(doc) for doc in docs]),
        sentence_lengths=all_sentence_lengths(docs),
        vector_keys=described[:, 0],
        forms=described[:, 1:3],
        grammar=described[:, 3:8],
        syllables=described[:, 8:],
    )


def _spacing(doc: Doc) -> np.ndarray:
    """0 to 3: whether a gap comes before the token, and after it."""
    blank = is_blank(doc)
    after = (doc.to_array("SPACY") == 1) | shifted(blank, -1, True)
    return 2 * shifted(after | blank, 1, True) + after


def _describe(text: str, lemma: str, tag: str) -> bytes:
    text = clean_form(text).translate(_DIGITS_AS_ZERO)
    if not text.strip():
        text = lemma = " "
    tags = tag.split("+")
    morphemes = lemma.split("+") if len(tags) > 1 else [lemma or text]
    ending = morphemes[-1] if len(tags) > 1 else ""
    shape = text[0].isupper(), text.isupper(), text.isascii(), min(len(text), 7)
    form = f"{text}/{tags[0]}".encode()
    kept = text if len(text) <= _SYLLABLES else text[: _SYLLABLES // 2] + text[-_SYLLABLES // 2 :]
    return _DESCRIPTION.pack(
        vector_key(morphemes[0], tags[0]),
        crc32(form),
        crc32(form[::-1]),
        *_grammar(tag, ending, shape),
        *_syllable_features(kept),
    )


@lru_cache(maxsize=4096)
def _grammar(tag: str, ending: str, shape: tuple[int, ...]) -> list[int]:
    tags = tag.split("+")
    parts = tag, tags[0], tags[-1], ending, "".join(map(str, shape))
    return [crc32(f"{n}{part}".encode()) for n, part in enumerate(parts)]


def _syllable_features(text: str) -> list[int]:
    """Each syllable, those at the edges, and the edge pairs. What the text lacks is 0."""
    points, length = [*map(ord, text.ljust(_SYLLABLES, "\0"))], len(text) - text.count("\0")
    first, second = points[:2]
    last, before_last = points[length - 1], points[length - 2] * (length > 1)
    pairs = (first * 70_001 + second) * (length > 1), (last * 70_001 + before_last) * (length > 2)
    edges = enumerate((first, second, last, before_last, *pairs), 1)
    features = [point * 7 for point in points] + [edge and edge * 7 + n for n, edge in edges]
    return [feature and (feature * 2_654_435 >> 7) + 1 for feature in features]
