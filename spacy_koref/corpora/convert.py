"""Convert a corpus to a .spacy file, and report what it holds and what our tokens cannot."""

import runpy
import sys
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from inspect import signature
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..annotation import DOC_ID, TokenIndex, get_clusters, get_mentions, has_coreference
from ..annotation.graphs import get_records
from .errors import CorpusError, FilePath
from .files import replacing
from .formats import FORMATS
from .trimming import trim_mentions


@dataclass
class Report:
    """`unaligned` annotation is written, but has an edge inside one of the pipeline's tokens.

    `losses` counts, by cause, what was repaired or dropped.
    """

    documents: int = 0
    entities: int = 0
    mentions: int = 0
    chains: int = 0
    arcs: int = 0
    graphs: int = 0
    excluded: int = 0
    unaligned: Counter[str] = field(default_factory=Counter)
    losses: Counter[str] = field(default_factory=Counter)

    def add(self, gold: Doc, tokens: Doc) -> None:
        index = TokenIndex(tokens)
        mentions = get_mentions(gold)
        words = [gold[t.i : t.i + 1] for t in gold if t.has_dep() and not t.is_space]
        self.documents += 1
        self.entities += len(gold.ents)
        self.mentions += len(mentions)
        self.chains += len(get_clusters(gold))
        self.arcs += len(words)
        self.graphs += len(get_records(gold))
        for kind, spans in {"entities": gold.ents, "mentions": mentions, "arcs": words}.items():
            self.unaligned.update(kind for s in spans if not index.exact(s.start_char, s.end_char))

    def __str__(self) -> str:
        lines = [f"documents: {self.documents}"]
        for kind in ("entities", "mentions", "chains", "arcs", "graphs"):
            if total := getattr(self, kind):
                lost = self.unaligned[kind]
                note = f" ({lost} with an edge inside a token, {lost / total:.1%})" if lost else ""
                lines.append(f"{kind}: {total}{note}")
        if self.excluded:
            lines.append(f"documents left out: {self.excluded}")
        return "\n".join(lines + [f"{what}: {n}" for what, n in sorted(self.losses.items())])


def convert(
    format: str,
    source: FilePath,
    output: FilePath,
    nlp: Language,
    *,
    encoding: str | None = None,
    scope: str | None = None,
    trim_particles: bool = False,
    drop_syntax: bool = False,
    exclude: Collection[str] = (),
) -> Report:
    """Write the gold Docs of `source` to `output`, whole or not at all.

    nlp: its tokenizer is what the gold is checked against. No component runs.
    scope: which mentions the corpus marks, such as "names" for ECMT.
    trim_particles: end each mention at its last nominal morpheme. Needs our Korean tokenizer.
    drop_syntax: leave heads and labels unset, for a corpus whose trees are automatic.
    exclude: ids of documents to leave out.
    """
    _check_output(Path(source), Path(output))
    report, docs, excluded = Report(), DocBin(store_user_data=True), set(exclude)
    golds = read_corpus(
        format, source, nlp.vocab, report.losses, encoding, scope=scope, drop_syntax=drop_syntax
    )
    for gold in golds:
        if gold.user_data[DOC_ID] in excluded:
            report.excluded += 1
            continue
        is_annotated = has_coreference(gold) or gold.ents or gold.has_annotation("DEP")
        tokens = nlp.tokenizer(gold.text) if is_annotated else gold
        if trim_particles:
            gold = without_particles(gold, tokens, report.losses)
        report.add(gold, tokens)
        docs.add(gold)
    with replacing(output) as partial:
        docs.to_disk(partial)
    return report


def _check_output(source: Path, output: Path) -> None:
    if output.is_dir():
        raise ValueError(f"{output} is a folder; name the .spacy file to write")
    if not (output.exists() and source.exists()):
        return
    if any(map(output.samefile, source.rglob("*.jsonl") if source.is_dir() else [source])):
        raise ValueError(f"{output} is the input, and is not overwritten")


def read_corpus(
    format: str,
    source: FilePath,
    vocab: Vocab,
    losses: Counter[str],
    encoding: str | None = None,
    *,
    scope: str | None = None,
    drop_syntax: bool = False,
) -> Iterator[Doc]:
    """The Docs of a corpus in the named format. To find none is an error."""
    options = _reader_options(format, scope, drop_syntax)
    is_empty = True
    for doc in FORMATS[format](source, vocab, encoding=encoding, losses=losses, **options):
        is_empty = False
        yield doc
    if is_empty:
        raise CorpusError(source, None, f"holds no usable {format} documents")


def without_particles(gold: Doc, tokens: Doc, losses: Counter[str]) -> Doc:
    if not has_coreference(gold) or not len(gold):
        return gold
    if not tokens.has_annotation("TAG"):
        raise ValueError("Trimming particles needs the tags of the Korean tokenizer")
    return trim_mentions(gold, tokens, losses=losses)


def _reader_options(format: str, scope: str | None, drop_syntax: bool) -> dict[str, Any]:
    if format not in FORMATS:
        raise ValueError(f"Unknown format {format!r}; choose from {', '.join(FORMATS)}")
    accepted = signature(FORMATS[format]).parameters
    options: dict[str, Any] = {"scope": scope} if scope else {}
    if drop_syntax:
        options["syntax"] = False
    if unknown := options.keys() - accepted.keys():
        raise ValueError(f"The {format} format has no {' or '.join(sorted(unknown))} setting")
    return options


if __name__ == "__main__":  # `python -m` of this module is another name for `koref convert`
    sys.argv.insert(1, "convert")
    runpy.run_module("spacy_koref.cli", run_name="__main__")
