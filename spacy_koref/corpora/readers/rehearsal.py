"""A reader for fine-tuning, which fills in the entity labels that a corpus does not mark."""

from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import logger, registry

from ..gold import add_entities, make_doc, split_words
from .training import Corpus


@registry.readers("spacy_koref.EntityRehearsalCorpus.v1")
def create_rehearsal_corpus(path: Path | None, teacher: str) -> Corpus:
    if path is None:
        raise ValueError("A corpus has no path. Set it, as with --paths.train and --paths.dev.")
    return RehearsalCorpus(Path(path), teacher)


class RehearsalCorpus(Corpus):
    """Where a file never uses one of the teacher's labels, the teacher's entities of that label
    count as gold. Otherwise a tagger that learns a new label would learn to miss the old ones.
    """

    def __init__(self, path: Path, teacher: str) -> None:
        super().__init__(path, annotate=(), repeat={}, limit=0)
        self.teacher = teacher

    def _read(self, nlp: Language, path: Path) -> list[Example]:
        examples = [eg for eg in super()._read(nlp, path) if eg.reference.has_annotation("ENT_IOB")]
        marked = {entity.label_ for example in examples for entity in example.reference.ents}
        teacher = spacy.load(self.teacher, exclude=["parser", "mentions", "coref", "amr"])
        kept = set(teacher.pipe_labels.get("ner", ())) - marked
        logger.info(f"{path} marks {sorted(marked)}; {sorted(kept)} come from {self.teacher}.")
        taught = teacher.pipe(example.text for example in examples)
        return [
            Example(example.predicted, _completed(example.reference, doc, kept))
            for example, doc in zip(examples, taught)
        ]


def _completed(gold: Doc, taught: Doc, kept: set[str]) -> Doc:
    own = [(e.start_char, e.end_char, e.label_) for e in gold.ents]
    entities = own + [
        (e.start_char, e.end_char, e.label_)
        for e in taught.ents
        if e.label_ in kept and all(e.end_char <= s or end <= e.start_char for s, end, _ in own)
    ]
    edges = [edge for start, end, _ in entities for edge in (start, end)]
    completed = make_doc(gold.vocab, gold.text, split_words(gold.text, edges), "")
    add_entities(completed, entities)
    return completed
