"""The training reader: gold Docs paired with our analysis of their text."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.corpus import walk_corpus
from spacy.util import registry

from ...annotation import GENRE, SPEAKERS_KEY, set_speakers
from ...glue.needs import needs_enforced


@registry.readers("spacy_koref.Corpus.v1")
def create_corpus(
    path: Path | None,
    annotate: Sequence[str] = (),
    repeat: dict[str, float] | None = None,
    limit: int = 0,
    shuffle: bool = False,
) -> "Corpus":
    if path is None:
        raise ValueError("A corpus has no path. Set it, as with --paths.train and --paths.dev.")
    return Corpus(Path(path), annotate=annotate, repeat=repeat or {}, limit=limit, shuffle=shuffle)


class Corpus:
    """Reads a .spacy file, or a folder of them, once and keeps the examples in memory.

    annotate: components that are run once on each text. They must be frozen.
    repeat: how often to give the examples of a file, by its name without ".spacy", or those of a
        genre. A fraction gives a random part, and 0 leaves them out.
    limit: the most examples to read from each file, or 0 for all.
    shuffle: give each epoch in a new order. spaCy reads a corpus again, and so draws new random
        parts, only with `max_epochs = -1`, and then does not shuffle.
    """

    def __init__(
        self,
        path: Path,
        *,
        annotate: Sequence[str],
        repeat: dict[str, float],
        limit: int,
        shuffle: bool = False,
    ) -> None:
        self.path, self.annotate, self.repeat, self.limit = path, annotate, repeat, limit
        self.shuffle = shuffle
        self._files: dict[Path, list[Example]] = {}
        self._nlp: Language | None = None

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if nlp is not self._nlp:
            paths = walk_corpus(self.path, ".spacy") if self.path.exists() else []
            if not paths:
                raise ValueError(f"There is no .spacy file at {self.path}.")
            wanted = [path for path in sorted(paths) if self.repeat.get(path.stem, 1)]
            self._files, self._nlp = {path: self._read(nlp, path) for path in wanted}, nlp
        files = [list(repeated(own, self.repeat, path.stem)) for path, own in self._files.items()]
        if not self.shuffle:
            yield from chain(*files)
            return
        # spaCy learns the labels from a stream's first examples, so each file has one there.
        yield from (examples.pop() for examples in files if examples)
        yield from random.sample(rest := list(chain(*files)), len(rest))

    def _read(self, nlp: Language, path: Path) -> list[Example]:
        golds = [doc for doc in DocBin().from_disk(path).get_docs(nlp.vocab) if len(doc)]
        golds = golds[: self.limit or None]
        docs = [_unannotated(nlp, gold) for gold in golds]
        for name in self.annotate:
            component = nlp.get_pipe(name)
            with needs_enforced():
                docs = list(
                    component.pipe(docs) if hasattr(component, "pipe") else map(component, docs)
                )
        return [Example(doc, gold) for doc, gold in zip(docs, golds)]


def repeated(examples: list[Example], repeat: dict[str, float], name: str) -> Iterator[Example]:
    """One epoch of the file of this name."""
    by_rate = defaultdict(list)
    for example in examples:
        genre = example.reference.user_data.get(GENRE, "")
        by_rate[repeat.get(name, 1) * repeat.get(genre, 1)].append(example)
    for rate, group in by_rate.items():
        whole, part = divmod(rate, 1)
        yield from group * int(whole) + random.sample(group, round(len(group) * part))


def _unannotated(nlp: Language, gold: Doc) -> Doc:
    """The text as a user would pass it: with its speakers, and nothing else."""
    doc = nlp.make_doc(gold.text)
    if turns := gold.spans.get(SPEAKERS_KEY):
        set_speakers(doc, [(turn.start_char, turn.end_char, turn.label_) for turn in turns])
    return doc
