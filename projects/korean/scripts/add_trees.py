"""Copy the training data, and give KLUE-NER's sentences a teacher's trees beside their entities."""

import argparse
import shutil
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc, DocBin

from spacy_koref.korean.tokens.phrases import eojeols


def copy_tree(parsed: Doc, gold: Doc) -> bool:
    """An eojeol's first gold token takes its arc. False if one has no gold token of its own."""
    words = eojeols(parsed)
    carrier_at = {token.idx: token.i for token in gold}
    if not words or any(word.start_char not in carrier_at for word in words):
        return False
    carriers = np.array([carrier_at[word.start_char] for word in words])
    positions = np.arange(len(gold))
    heads = carriers[(carriers.searchsorted(positions, side="right") - 1).clip(0)]
    labels = ["dep"] * len(gold)
    carrier_of = {token.i: carrier for word, carrier in zip(words, carriers) for token in word}
    for word, carrier in zip(words, carriers):
        heads[carrier], labels[carrier] = carrier_of[word.root.head.i], word.root.dep_
    label_ids = np.array([gold.vocab.strings.add(label) for label in labels], dtype=np.uint64)
    offsets = (heads - positions).astype(np.uint64)
    gold.from_array(["HEAD", "DEP"], np.stack([offsets, label_ids], axis=1))
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", type=Path)
    parser.add_argument("corpus", type=Path, help="holds train and dev")
    parser.add_argument("output", type=Path, help="the folder to write")
    parser.add_argument("--gpu-id", type=int, default=-1)
    args = parser.parse_args()
    if args.gpu_id >= 0:
        spacy.require_gpu(args.gpu_id)
    nlp = spacy.load(args.teacher)

    def read(path: Path) -> list[Doc]:
        return list(DocBin().from_disk(path).get_docs(nlp.vocab))

    # The two corpora draw on the same news.
    in_treebank = {doc.text for path in args.corpus.glob("*/klue-dp.spacy") for doc in read(path)}
    golds = read(args.corpus / "train/klue-ner.spacy")
    wanted = [gold for gold in golds if gold.text not in in_treebank]
    count = sum(map(copy_tree, nlp.pipe((gold.text for gold in wanted), batch_size=256), wanted))
    shutil.copytree(args.corpus / "train", args.output, dirs_exist_ok=True)
    DocBin(store_user_data=True, docs=golds).to_disk(args.output / "klue-ner.spacy")
    print(f"Wrote {args.output}: {count} of {len(golds)} sentences have a model-labelled tree")


if __name__ == "__main__":
    main()
