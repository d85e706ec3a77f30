"""The word representation of Lample et al. (2016): a character BiLSTM beside word vectors."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Any
from zlib import crc32

import numpy as np
import torch
from spacy.strings import hash_string  # type: ignore[attr-defined]
from spacy.tokens import Doc
from spacy.util import registry
from spacy.vocab import Vocab
from thinc.api import Model, xp2torch
from torch import Tensor, nn

from ..glue.encoder import encode_docs
from ..glue.model import Tok2Vec, get_shim
from ..glue.shim import TorchShim
from ..nn.recurrent import BiRNN
from ..nn.sequences import as_index, dropout, take
from ..nn.summary import summarize
from ..nn.word_table import WordTable

_DIGIT = re.compile(r"\d")
_CHARACTER_ROWS = 2039
_EDGE = 32  # of a longer token, the BiLSTM reads this many characters at each end
_CASES = 32  # the outcomes of five tests


@registry.architectures("spacy_koref.CharacterEncoder.v1")
def build_character_encoder(
    pretrained: bool = True,
    characters: bool = True,
    character_width: int = 50,
    word_width: int = 50,
    word_rows: int = 25000,
    singleton_dropout: float = 0.5,
    word_dropout: float = 0.0,
    dropout: float = 0.5,
    case_width: int = 0,
) -> Tok2Vec:
    """A token's row joins its learned embedding, the pipeline's vector for it (if `pretrained`)
    and its spelling (if `characters`). It knows no context: that is left to the task's model.
    """
    factory = partial(
        CharacterEncoder,
        character_width=character_width if characters else 0,
        case_width=case_width if characters else 0,
        word_width=word_width,
        word_rows=word_rows,
        singleton_dropout=singleton_dropout,
        word_dropout=word_dropout,
        dropout=dropout,
    )
    return Model(
        "character_encoder",
        partial(encode_docs, _encode),
        init=partial(_initialize, pretrained),
        dims={"nO": None},
        shims=[TorchShim(factory, "float32")],  # an LSTM this small is slower in bfloat16
    )


@dataclass
class Words:
    """The distinct forms of a batch, with their vectors. `kinds` names the form of each token."""

    forms: list[str]
    vectors: Tensor
    kinds: np.ndarray
    places: np.ndarray


class CharacterEncoder(nn.Module):
    def __init__(
        self,
        *,
        vector_width: int,
        character_width: int,
        word_width: int,
        word_rows: int,
        singleton_dropout: float,
        word_dropout: float,
        dropout: float,
        case_width: int = 0,
    ) -> None:
        super().__init__()
        self.words = WordTable(
            word_rows, word_width, singleton_dropout=singleton_dropout, word_dropout=word_dropout
        )
        self.spelling = _Spelling(character_width) if character_width else None
        self.cases = nn.Embedding(_CASES, case_width) if case_width else None
        self.vector_width = vector_width
        self.output_width = word_width + vector_width + character_width + case_width
        self.dropout = dropout

    def forward(self, words: Words) -> Tensor:
        """One row for each token: (tokens, output_width)."""
        keys = np.array([hash_string(form) for form in words.forms], np.uint64).view(np.int64)
        parts = [self.words(keys[words.kinds], words.places), take(words.vectors, words.kinds)]
        if self.spelling is not None:
            parts.append(take(self.spelling(words.forms), words.kinds))
        if self.cases is not None:
            cases = np.array([_case_of(form) for form in words.forms])
            parts.append(self.cases(as_index(cases[words.kinds], self.cases.weight)))
        return dropout(torch.cat(parts, dim=1), self.dropout, self.training)


class _Spelling(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.embeddings = nn.Embedding(_CHARACTER_ROWS, width // 2)
        self.reader = BiRNN(width // 2, width)

    def forward(self, forms: list[str]) -> Tensor:
        forms = [form[:_EDGE] + form[_EDGE:][-_EDGE:] for form in forms]
        points = np.array([ord(character) for character in "".join(forms)]) % _CHARACTER_ROWS
        embedded = self.embeddings(as_index(points, self.embeddings.weight))
        return summarize(self.reader, embedded, np.array([len(form) for form in forms]))


def _case_of(form: str) -> int:
    tests = (form.islower(), form.isupper(), form.istitle(), form.isalpha(), "0" in form)
    return sum(holds << bit for bit, holds in enumerate(tests))


def _read_words(docs: list[Doc], vector_width: int, device: torch.device) -> Words:
    vocab, texts = docs[0].vocab, [doc.to_array("ORTH") for doc in docs]
    distinct, kinds = np.unique(np.concatenate(texts), return_inverse=True)
    forms = [_DIGIT.sub("0", vocab.strings[orth]) for orth in distinct.tolist()]
    places = [(crc32(text.tobytes()) << 30) + np.arange(len(text)) for text in texts]
    vectors = _look_up(vocab, forms, vector_width).to(device)
    return Words(forms, vectors, kinds, np.concatenate(places))


def find_rows(vectors: Any, forms: list[str]) -> np.ndarray:
    """Each form's row of spaCy's `Vectors`, else that of the form in another case, else -1."""
    rows = np.full(len(forms), -1)
    for recase in (str, str.lower, str.title):
        missing = np.flatnonzero(rows < 0).tolist()
        rows[missing] = [vectors.find(key=recase(forms[i])) for i in missing]
    return rows


def _look_up(vocab: Vocab, forms: list[str], width: int) -> Tensor:
    """Each form's vector, else that of the form in another case, else zeros."""
    vectors: Any = vocab.vectors
    if not width:
        return torch.zeros(len(forms), 0)
    if vectors.shape[1] != width:
        raise ValueError(
            f"The encoder was trained with word vectors of width {width}, but this pipeline's "
            f"have width {vectors.shape[1]}. Load the vectors that it was trained with."
        )
    if vectors.mode == "floret":
        return xp2torch(vectors.get_batch(forms))
    rows = find_rows(vectors, forms)
    found = xp2torch(vectors.data[rows]).float()
    return found * as_index(rows >= 0, found)[:, None]


def _initialize(pretrained: bool, model: Model, X: list[Doc] | None = None, Y: Any = None) -> None:
    rows, width = X[0].vocab.vectors.shape if pretrained and X else (0, 0)
    if pretrained and not rows * width:
        raise ValueError(
            "The character encoder found no word vectors. Name a pipeline that has them, as with "
            "--paths.vectors en_core_web_lg, or set the encoder's pretrained to false."
        )
    shim = get_shim(model)
    shim.build(vector_width=width)
    model.set_dim("nO", shim.module.output_width, force=True)


def _encode(module: CharacterEncoder, docs: list[Doc]) -> Tensor:
    return module(_read_words(docs, module.vector_width, next(module.parameters()).device))
