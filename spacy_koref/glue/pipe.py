"""What all our trainable components share."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.pipeline.tok2vec import Tok2VecListener
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.util import logger
from spacy.vocab import Vocab
from thinc.api import Optimizer, set_dropout_rate

from ..annotation.needs import UnmetNeedError
from .model import Batch, TaskModel, get_shim, initialize_task_model
from .needs import StandsAside
from .shim import NotTrainedError

Scorer = Callable[..., dict[str, Any]]


class TaskPipe(TrainablePipe, StandsAside):
    """A component around a task model. A subclass supplies `task` and the four methods below.

    Settings that the weights depend on go into `self.cfg`, which is saved.
    """

    check_tokens: Callable[[Doc], None] | None = None  # set by the factory

    def __init__(self, vocab: Vocab, model: TaskModel, name: str, scorer: Scorer | None) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.scorer = scorer
        self.cfg: dict[str, Any] = {"labels": []}

    def _learn_sizes(self, examples: list[Example]) -> dict[str, Any]:
        """Learn labels from the gold data, and return the torch module's size arguments."""
        raise NotImplementedError

    def _prepare(self, doc: Doc) -> Any:
        """The module's input for a Doc that has tokens, or None if there is nothing to do."""
        raise NotImplementedError

    def _prepare_gold(self, example: Example) -> tuple[Any, Any] | None:
        """The module's input and target, or None if the example is not annotated for the task."""
        raise NotImplementedError

    def _annotate(self, doc: Doc, prediction: Any) -> None:
        """Write a prediction, which is None where there was nothing to do."""
        raise NotImplementedError

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @property
    def label_data(self) -> tuple[str, ...]:
        return self.labels

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: Iterable[str] | None = None,
    ) -> None:
        """Build new weights. `labels` are added to those found in the examples."""
        validate_get_examples(get_examples, f"{type(self).__name__}.initialize")
        examples = list(get_examples())
        self.cfg["labels"] = sorted(labels or ())
        sizes = self._learn_sizes(examples)
        sample = [example.predicted for example in examples if len(example.predicted)][:10]
        initialize_task_model(self.model, sample, sizes)

    def predict(self, docs: Iterable[Doc]) -> list[Any]:
        """A Doc that lacks what the component needs has that error as its prediction."""
        docs = list(docs)
        if not get_shim(self.model).is_built:
            raise NotTrainedError(
                f"The component '{self.name}' is not trained. Train it, call nlp.initialize(), "
                "or source it from a trained pipeline."
            )
        inputs: list[Any] = [None] * len(docs)
        unmet: dict[int, UnmetNeedError] = {}
        for number, doc in enumerate(docs):
            try:
                inputs[number] = self._read(doc)
            except UnmetNeedError as error:
                unmet[number] = error.with_traceback(None)
        predictions = inputs
        if any(prepared is not None for prepared in inputs):
            predictions = self.model.predict(Batch(docs, inputs))
        return [unmet.get(number, prediction) for number, prediction in enumerate(predictions)]

    def _read(self, doc: Doc) -> Any:
        if len(doc) and (encoder := self._missing_encoder(doc)):
            raise UnmetNeedError(
                f"The component '{self.name}' needs the shared encoder, '{encoder}', to run before "
                "it. Do not disable or exclude it; in training, list it in annotating_components."
            )
        if self.check_tokens:
            self.check_tokens(doc)
        return self._prepare(doc) if len(doc) else None

    def _missing_encoder(self, doc: Doc) -> str | None:
        """A listener whose encoder has not run would give zeros, and say nothing."""
        tok2vec = self.model.get_ref("tok2vec")
        if isinstance(tok2vec, Tok2VecListener) and len(doc.tensor) != len(doc):
            return "tok2vec"
        listener = tok2vec.maybe_get_ref("listener")
        if listener is not None and listener.name == "transformer-listener":
            return "transformer" if getattr(doc._, "trf_data", None) is None else None
        return None

    def set_annotations(self, docs: Iterable[Doc], predictions: list[Any]) -> None:
        for doc, prediction in zip(docs, predictions):
            with self._or_stand_aside(doc):
                if isinstance(prediction, UnmetNeedError):
                    raise UnmetNeedError(*prediction.args)
                self._annotate(doc, prediction)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        validate_examples(examples, f"{type(self).__name__}.update")
        if not any(len(example.predicted) for example in examples):
            return losses
        pairs = [(len(eg.predicted) and self._prepare_gold(eg)) or (None, None) for eg in examples]
        docs = [example.predicted for example in examples]
        set_dropout_rate(self.model, drop)
        loss, backprop = self.model.begin_update(
            Batch(docs, [pair[0] for pair in pairs], [pair[1] for pair in pairs])
        )
        backprop(1.0)
        if sgd not in (None, False):
            self.finish_update(sgd)
        losses[self.name] += loss
        return losses

    def _report_unaligned(self, what: str, lost: int, total: int) -> None:
        if not total:
            raise ValueError(f"The component '{self.name}' found no {what} in the training data.")
        if lost:
            logger.warning(f"{self.name}: {lost} of {total} gold {what} do not fit our tokens.")

    def _label_index(self, label: str) -> int:
        if label not in self.cfg["labels"]:
            raise ValueError(
                f"The component '{self.name}' does not know the label '{label}'. "
                f"It was initialized with {self.cfg['labels']}."
            )
        return self.cfg["labels"].index(label)
