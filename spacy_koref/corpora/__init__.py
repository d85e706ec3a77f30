"""Corpus formats, to Doc and back. See docs/formats.md."""

from .conllu import read_conllu
from .errors import CorpusError, LossWarning
from .klue_dp import read_klue_dp
from .klue_ner import read_klue_ner
from .koconovel import read_koconovel

__all__ = [
    "CorpusError",
    "LossWarning",
    "read_conllu",
    "read_klue_dp",
    "read_klue_ner",
    "read_koconovel",
]
