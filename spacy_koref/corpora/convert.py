"""Convert a corpus to a .spacy file, and report what it holds and what our tokens cannot."""

import argparse
import sys
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from inspect import signature
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from .. import blank
from ..annotation import DOC_ID, TokenIndex, get_clusters, get_mentions, has_coreference
from .errors import CorpusError, FilePath
from .files import read_lines, replacing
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
        for kind, spans in {"entities": gold.ents, "mentions": mentions, "arcs": words}.items():
            self.unaligned.update(kind for s in spans if not index.exact(s.start_char, s.end_char))

    def __str__(self) -> str:
        lines = [f"documents: {self.documents}"]
        for kind in ("entities", "mentions", "chains", "arcs"):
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
    options = _reader_options(format, scope, drop_syntax)
    if Path(output).exists() and Path(source).exists() and Path(output).samefile(source):
        raise ValueError(f"{output} is the input, and is not overwritten")
    report, docs, excluded = Report(), DocBin(store_user_data=True), set(exclude)
    reader = FORMATS[format]
    for gold in reader(source, nlp.vocab, encoding=encoding, losses=report.losses, **options):
        if gold.user_data[DOC_ID] in excluded:
            report.excluded += 1
            continue
        if has_coreference(gold) or gold.ents or gold.has_annotation("DEP"):
            tokens = nlp.tokenizer(gold.text)
            if trim_particles and has_coreference(gold):
                if not tokens.has_annotation("TAG"):
                    raise ValueError("Trimming particles needs the tags of the Korean tokenizer")
                gold = trim_mentions(gold, tokens, losses=report.losses)
            report.add(gold, tokens)
        else:
            report.documents += 1
        docs.add(gold)
    if not report.documents and not report.excluded:
        raise CorpusError(source, None, f"holds no usable {format} documents")
    with replacing(output) as partial:
        docs.to_disk(partial)
    return report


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


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m spacy_koref.corpora.convert", description=__doc__)
    add = parser.add_argument
    add("format", choices=FORMATS)
    add("source", type=Path, help="the corpus file, or KoCoNovel's folder")
    add("output", type=Path, help="the .spacy file to write")
    add("--encoding", help="default: UTF-8, UTF-16 or CP949, whichever the file is")
    add("--scope", help="which mentions the corpus marks: all, people or names")
    add("--trim-particles", action="store_true", help="end mentions at their last noun")
    add("--drop-syntax", action="store_true", help="leave out heads and labels")
    add("--exclude", type=Path, metavar="FILE", help="ids of documents to leave out, one a line")
    add("--pipeline", help="whose tokenizer to check against, such as blank:en (default: ours)")
    args = parser.parse_args(arguments)
    try:
        exclude = [line.text.strip() for line in read_lines(args.exclude)] if args.exclude else []
        report = convert(
            args.format,
            args.source,
            args.output,
            spacy.load(args.pipeline) if args.pipeline else blank(),
            encoding=args.encoding,
            scope=args.scope,
            trim_particles=args.trim_particles,
            drop_syntax=args.drop_syntax,
            exclude=exclude,
        )
    except (ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    print(f"Wrote {args.output}\n{report}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
