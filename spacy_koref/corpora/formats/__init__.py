"""The formats by the names that command lines use."""

from collections.abc import Callable, Iterator

from spacy.tokens import Doc

from .conll2003 import read_conll2003
from .conll2012 import format_conll2012, read_conll2012
from .conllu import read_conllu
from .conllu_writer import format_conllu
from .jsonlines import format_jsonlines, read_jsonlines
from .klue_dp import read_klue_dp
from .klue_ner import read_klue_ner
from .koconovel import read_koconovel
from .modern import read_modern
from .penman import format_penman, read_penman
from .universal_anaphora import format_universal_anaphora, read_universal_anaphora
from .wikiextractor import read_wikiextractor

# Each is called as reader(path, vocab, encoding=None, losses=None).
FORMATS: dict[str, Callable[..., Iterator[Doc]]] = {
    "klue-ner": read_klue_ner,
    "klue-dp": read_klue_dp,
    "conllu": read_conllu,
    "koconovel": read_koconovel,
    "modern": read_modern,
    "conll2003": read_conll2003,
    "conll2012": read_conll2012,
    "jsonlines": read_jsonlines,
    "penman": read_penman,
    "universal-anaphora": read_universal_anaphora,
    "wikiextractor": read_wikiextractor,
}

# Each is called as formatter(doc, number, losses=None). A file is its documents' text in a row.
FORMATTERS: dict[str, Callable[..., str]] = {
    "conllu": format_conllu,
    "conll2012": format_conll2012,
    "jsonlines": format_jsonlines,
    "penman": format_penman,
    "universal-anaphora": format_universal_anaphora,
}
