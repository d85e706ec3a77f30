"""Convert the dialogue corpora to .spacy files, and take a dev set from the training files."""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin

from spacy_koref.annotation import MENTIONS_KEY, get_mentions, get_scope, set_scope
from spacy_koref.corpora import read_conllu, read_universal_anaphora

# The third, eighth, ... document of each training file is dev.
DEV_EVERY, FIRST_DEV = 5, 2
PIECE = 150  # words


def files_in(folder: Path, suffix: str) -> list[Path]:
    if not (paths := sorted(p for p in folder.rglob("*") if p.suffix.lower() == suffix)):
        raise ValueError(f"there is no {suffix} file in {folder}")
    return paths


def read_corpora(args: argparse.Namespace, losses: Counter[str]) -> dict[str, list[Doc]]:
    """The Docs of each "split/name"."""
    vocab = spacy.blank("en").vocab
    parts: dict[str, list[Doc]] = defaultdict(list)

    def add(folder: Path, split: str, name: str = "") -> None:
        for path in files_in(folder, ".conllua"):
            domain = name or path.name.partition("_")[0].lower()
            for number, doc in enumerate(read_universal_anaphora(path, vocab, losses=losses)):
                is_dev = split == "train" and name != "arrau" and number % DEV_EVERY == FIRST_DEV
                parts[f"{'dev' if is_dev else split}/{domain}"].append(doc)

    for split in ("train", "test"):
        add(args.downloads / "codi-crac" / split, split)
        if args.switchboard:
            add(Path(args.switchboard) / split, split, "switchboard")
    if args.arrau:
        add(Path(args.arrau), "train", "arrau")
    # GUM also marks predicates and some clauses, so its mentions have a scope of their own.
    for name, folder in (("gum", "gum-spoken"), ("gum-more", "gum-more")):
        for path in files_in(args.downloads / folder, ".conllu"):
            docs = read_conllu(path, vocab, losses=losses, scope="gum", syntax=False)
            parts[f"train/{name}"] += docs
    return parts


def pieces(doc: Doc, words: int = PIECE) -> Iterator[Doc]:
    """Cut a document between mentions and sentences, so that a training step sees several."""
    mentions = [(mention.start, mention.end) for mention in get_mentions(doc)]
    inside = {token for start, end in mentions for token in range(start + 1, end)}
    first = 0
    for last in [sentence.end for sentence in doc.sents]:
        if last == len(doc) or (last - first >= words and last not in inside):
            piece = doc[first:last].as_doc()
            own = [(start, end) for start, end in mentions if first <= start < last]
            piece.spans[MENTIONS_KEY] = [piece[start - first : end - first] for start, end in own]
            set_scope(piece, get_scope(doc))
            yield piece
            first = last


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("downloads", type=Path, help="holds codi-crac, gum-spoken and gum-more")
    parser.add_argument("corpus", type=Path, help="gets train, pieces, dev and test")
    parser.add_argument("--switchboard", help="a folder with train and test folders")
    parser.add_argument("--arrau", help="a folder of files to train on")
    args, losses = parser.parse_args(arguments), Counter[str]()
    try:
        parts = read_corpora(args, losses)
    except ValueError as error:
        sys.exit(f"error: {error}")
    for name in [name for name in parts if name.startswith("train/")]:
        parts[f"pieces/{Path(name).name}"] = [piece for doc in parts[name] for piece in pieces(doc)]
    # Training reads whole folders, so a corpus of an earlier run must not stay in them.
    for path in [
        p for s in ("train", "pieces", "dev", "test") for p in args.corpus.glob(f"{s}/*.spacy")
    ]:
        path.unlink()
    for name, docs in sorted(parts.items()):
        (args.corpus / name).parent.mkdir(parents=True, exist_ok=True)
        DocBin(store_user_data=True, docs=docs).to_disk(args.corpus / f"{name}.spacy")
        words, mentions = sum(map(len, docs)), sum(len(get_mentions(doc)) for doc in docs)
        print(f"{name}: {len(docs)} documents, {words} words, {mentions} mentions")
    for what, count in sorted(losses.items()):
        print(f"{what}: {count}")


if __name__ == "__main__":
    main()
