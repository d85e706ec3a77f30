"""More training sentences by swapping names.

Kiwi analyses an unfamiliar name in many odd ways. With names that are put together at random,
the tagger sees those analyses and learns to trust the context.
"""

import argparse
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from random import Random

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ...annotation import DOC_ID
from ...korean.inflection import attach_particle
from ...korean.reference.rewording import recombine_name
from ..files import replacing
from ..gold import add_entities, make_doc, split_words


def swap_names(
    docs: Sequence[Doc], *, labels: Collection[str], person: str, seed: int = 0
) -> Iterator[Doc]:
    """A copy of each Doc that has entities with these labels, each swapped for one of its label."""
    random = Random(seed)
    found = defaultdict(set)
    for entity in (entity for doc in docs for entity in doc.ents if entity.label_ in labels):
        if len(entity.text) > 1:
            found[entity.label_].add(entity.text)
    names = {label: sorted(texts) for label, texts in found.items()}
    for doc in (doc for doc in docs if any(entity.label_ in names for entity in doc.ents)):
        original, starts = doc.text, [entity.start_char for entity in doc.ents]
        text, entities = original[: starts[0]], []
        for entity, next_start in zip(doc.ents, [*starts[1:], len(original)]):
            name, label = entity.text, entity.label_
            # One syllable is a surname or an abbreviation, which stands in other contexts.
            if label in names and len(name) > 1:
                recombined = label == person and recombine_name(name, names[label], random)
                name = recombined or random.choice(names[label])
            particle, space, rest = original[entity.end_char : next_start].partition(" ")
            entities.append((len(text), len(text) + len(name), label))
            text += name + attach_particle(name, particle) + space + rest
        edges = [edge for entity in entities for edge in entity[:2]]
        swapped = make_doc(doc.vocab, text, split_words(text, edges), doc.user_data[DOC_ID])
        add_entities(swapped, entities)
        yield swapped


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m spacy_koref.corpora.synthetic.swapped_names", description=__doc__
    )
    parser.add_argument("source", type=Path, help="a .spacy file with gold entities")
    parser.add_argument("output", type=Path, help="the .spacy file to write")
    parser.add_argument("--labels", nargs="+", default=["PS", "LC", "OG"])
    parser.add_argument("--person", default="PS", help="the label of people's names")
    parser.add_argument("--copies", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0, help="that of the first copy")
    args = parser.parse_args()
    docs, made = (
        list(DocBin().from_disk(args.source).get_docs(Vocab())),
        DocBin(store_user_data=True),
    )
    for seed in range(args.seed, args.seed + args.copies):
        for doc in swap_names(docs, labels=args.labels, person=args.person, seed=seed):
            made.add(doc)
    with replacing(args.output) as partial:
        made.to_disk(partial)
    print(f"Wrote {len(made)} sentences to {args.output}")


if __name__ == "__main__":
    main()
