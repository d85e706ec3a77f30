"""Gold and prediction files, as `koref evaluate` and `koref predict` read them."""

import sys
from argparse import Namespace
from collections import Counter
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from tqdm import tqdm

from ..batch.records import read_analyses
from ..batch.settings import Pipeline
from ..corpora.convert import read_corpus
from ..corpora.errors import CorpusError
from ..corpora.files import blaming
from ..corpora.formats import FORMATS
from ..corpora.readers.training import _unannotated
from ..glue.needs import needs_enforced
from .arguments import UsageError

_FORMAT_OF = {
    ".spacy": "docbin",
    ".amr": "penman",
    ".penman": "penman",
    ".conllu": "conllu",
    ".jsonl": "json",
}


def check_prediction_options(args: Namespace) -> None:
    if args.predictions and args.pipeline != Pipeline.name:
        raise UsageError("--predictions runs no pipeline, so --pipeline does not apply.")
    if args.predictions and (args.size != Pipeline.size or args.base):
        raise UsageError("--predictions runs no pipeline, so --size and --base do not apply.")
    if args.predictions_format and not args.predictions:
        raise UsageError("--predictions-format needs --predictions.")


def read_gold(args: Namespace, vocab: Vocab, losses: Counter[str], **options: Any) -> list[Doc]:
    _check_format(args.format, "docbin")
    if args.format == "docbin" and any(options.values()):
        raise UsageError("A .spacy file has its scope and syntax from `koref convert`.")
    return _read(args.format, args.gold, vocab, losses, args.encoding, **options)


def read_predictions(args: Namespace, vocab: Vocab, losses: Counter[str]) -> list[Doc]:
    suffix = Path(args.predictions).suffix
    format = args.predictions_format or args.format
    if not args.predictions_format and suffix != Path(args.gold).suffix:
        format = _FORMAT_OF.get(suffix, format)
    _check_format(format, "docbin", "json")
    return _read(format, args.predictions, vocab, losses, args.encoding)


def analyse(nlp: Language, golds: list[Doc]) -> list[Doc]:
    """Run the pipeline on each gold Doc's raw text."""
    nlp.max_length = max(nlp.max_length, *(len(gold.text) for gold in golds))
    docs = nlp.pipe((_unannotated(nlp, gold) for gold in golds), batch_size=32)
    is_quiet = not sys.stderr.isatty()
    with needs_enforced():
        return list(tqdm(docs, total=len(golds), unit=" documents", leave=False, disable=is_quiet))


def _check_format(format: str, *others: str) -> None:
    if format not in (names := [*sorted(FORMATS), *others]):
        raise UsageError(f"Unknown format {format!r}; choose from {', '.join(names)}")


def _read(
    format: str, path: str, vocab: Vocab, losses: Counter[str], encoding: str | None, **options: Any
) -> list[Doc]:
    if format == "json":
        return list(read_analyses(path, vocab))
    if format != "docbin":
        return list(read_corpus(format, path, vocab, losses, encoding, **options))
    files = sorted(Path(path).rglob("*.spacy")) if Path(path).is_dir() else [Path(path)]
    return [doc for file in files for doc in _read_docbin(file, vocab)]


def _read_docbin(path: Path, vocab: Vocab) -> list[Doc]:
    with blaming(path):
        data = path.read_bytes()
    try:
        return list(DocBin().from_bytes(data).get_docs(vocab))
    except (ValueError, KeyError, TypeError) as error:
        raise CorpusError(path, None, "not a .spacy file, or a damaged one") from error
