"""Corpus formats, to Doc and back. See docs/formats.md."""

from .errors import CorpusError, LossWarning
from .formats import FORMATS, FORMATTERS
from .formats.conll2003 import read_conll2003
from .formats.conll2012 import format_conll2012, read_conll2012, write_conll2012
from .formats.conllu import read_conllu
from .formats.conllu_writer import format_conllu, write_conllu
from .formats.jsonlines import format_jsonlines, read_jsonlines, write_jsonlines
from .formats.klue_dp import read_klue_dp
from .formats.klue_ner import read_klue_ner
from .formats.koconovel import read_koconovel
from .formats.modern import read_modern
from .formats.penman import format_penman, read_penman, write_penman
from .formats.universal_anaphora import (
    format_universal_anaphora,
    read_universal_anaphora,
    write_universal_anaphora,
)
from .formats.wikiextractor import Article, read_articles, read_wikiextractor
from .projection import project_chains

__all__ = [
    "FORMATS",
    "FORMATTERS",
    "Article",
    "CorpusError",
    "LossWarning",
    "format_conll2012",
    "format_conllu",
    "format_jsonlines",
    "format_penman",
    "format_universal_anaphora",
    "project_chains",
    "read_articles",
    "read_conll2003",
    "read_conll2012",
    "read_conllu",
    "read_jsonlines",
    "read_klue_dp",
    "read_klue_ner",
    "read_koconovel",
    "read_modern",
    "read_penman",
    "read_universal_anaphora",
    "read_wikiextractor",
    "write_conll2012",
    "write_conllu",
    "write_jsonlines",
    "write_penman",
    "write_universal_anaphora",
]
