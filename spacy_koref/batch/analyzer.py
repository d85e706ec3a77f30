"""What one worker does: load the pipeline once, and turn documents into pieces of output."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from .. import make_dialogue
from ..annotation import DOC_ID
from ..corpora.errors import CorpusError
from ..glue.needs import needs_enforced
from .documents import Document
from .loading import TASKS, fingerprint, load_pipeline, performs
from .outputs import render
from .settings import Pipeline, Writing

Numbered = tuple[int, Document]
# The tasks whose results a format shows, if not all, and the one that it cannot do without.
_COREF_FORMATS = ("resolved", "rewritten", "sentences", "quotes")
_REQUIRED_TASK = {"penman": "amr", "clauses": "parser"} | dict.fromkeys(_COREF_FORMATS, "coref")
_SHOWN_TASKS = {format: [task] for format, task in _REQUIRED_TASK.items()}
_SHOWN_TASKS |= dict.fromkeys(["conllu", "clauses"], ["parser", "coref"])
# The layouts that have changed since 0.1.0. A file must not mix them with a journal's older ones.
_TEXT_LAYOUTS = {"json": 2}
_DIALOGUE_LAYOUTS = _TEXT_LAYOUTS | {"text": 2, "resolved": 2, "penman": 2}
# spaCy keeps every string that it has seen. Past this many, a fresh pipeline takes over.
MAX_NEW_STRINGS = 500_000


class Result(NamedTuple):
    piece: bytes
    losses: Counter[str]


class Analyzer:
    """The pipeline is loaded on first use, so an unused Analyzer is cheap to send to a worker."""

    def __init__(self, pipeline: Pipeline, writing: Writing) -> None:
        self.pipeline, self.writing = pipeline, writing
        settings = ascii((fingerprint(pipeline), writing))
        # Options count only where they are given, so that a job from before they existed resumes.
        if pipeline.threshold is not None or writing.rewriting:
            settings += ascii((pipeline.threshold, sorted(writing.rewriting.items())))
        if pipeline.size != Pipeline.size:
            settings += pipeline.size
        self._settings = hashlib.sha256(settings.encode()).hexdigest()
        self._nlp: Language | None = None
        self._max_strings = 0

    def __call__(self, batch: Sequence[Numbered]) -> list[Result | CorpusError]:
        """A document that the pipeline fails on gives an error. A broken pipeline raises."""
        if not batch:
            return []
        if self._nlp is None or len(self._nlp.vocab.strings) > self._max_strings:
            self._nlp = None
            self._nlp = self._load()
            self._max_strings = len(self._nlp.vocab.strings) + MAX_NEW_STRINGS
        try:
            return list(self._analyze(self._nlp, batch))
        except Exception as error:
            if len(batch) > 1:
                return [result for one in batch for result in self([one])]
            cause = str(error) if type(error) is ValueError else repr(error)
            return [batch[0][1].error(f"cannot be analysed: {cause}")]

    def key(self, numbered: Numbered) -> bytes:
        """A digest of all that a document's piece depends on."""
        number, document = numbered
        place = number if self.writing.format == "conllu" else None
        described = [self._settings, place, document.id, document.content]
        layouts = _TEXT_LAYOUTS if isinstance(document.content, str) else _DIALOGUE_LAYOUTS
        if self.writing.format in layouts:
            described.append(layouts[self.writing.format])
        return hashlib.sha256(json.dumps(described).encode()).digest()

    def _load(self) -> Language:
        format = self.writing.format
        nlp = load_pipeline(self.pipeline, _SHOWN_TASKS.get(format, TASKS))
        if (task := _REQUIRED_TASK.get(format)) and not performs(nlp, task):
            lacking = self.pipeline.name if self.pipeline.components is None else "--components"
            raise ValueError(
                f"--format {format} needs the '{task}' component, which {lacking} lacks."
            )
        nlp.max_length = 2**31  # the reader enforces the job's own limit
        # What fails on this text would fail on every one, and is no document's fault.
        self._analyze(nlp, [(1, Document(None, "그는 서울에 산다.", ""))])
        return nlp

    def _analyze(self, nlp: Language, batch: Sequence[Numbered]) -> list[Result]:
        with needs_enforced():
            docs = list(nlp.pipe(_make_doc(nlp, document) for _, document in batch))
        results = []
        for (number, _), doc in zip(batch, docs, strict=True):
            losses: Counter[str] = Counter()
            results.append(Result(render(doc, number, self.writing, losses), losses))
        return results


def _make_doc(nlp: Language, document: Document) -> Doc:
    content = document.content
    doc = nlp.make_doc(content) if isinstance(content, str) else make_dialogue(nlp, content)
    if document.id is not None:
        doc.user_data[DOC_ID] = document.id
    return doc
