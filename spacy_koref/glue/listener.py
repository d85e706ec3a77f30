"""A listener that reads some columns of the shared encoder's output."""

from collections.abc import Callable
from functools import partial

from spacy.pipeline.tok2vec import Tok2VecListener, forward
from spacy.tokens import Doc
from spacy.util import registry
from thinc.types import Floats2d


@registry.architectures("spacy_koref.ColumnListener.v1")
def build_column_listener(start: int, width: int, upstream: str = "*") -> Tok2VecListener:
    """Gives `width` columns from `start` on. It is saved as spaCy's own listener is, so a component
    that was trained on one encoder also runs where another encoder stands beside that one.
    """
    if start < 0 or width < 1:
        raise ValueError(f"start must be at least 0 and width at least 1, not {start} and {width}.")
    listener = Tok2VecListener(upstream_name=upstream, width=width)
    listener._func = partial(_read_columns, slice(start, start + width))
    return listener


def _read_columns(
    columns: slice, model: Tok2VecListener, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable]:
    tables, backprop_all = forward(model, docs, is_train)
    if any(doc.tensor.size and doc.tensor.shape[1] < columns.stop for doc in docs):
        raise ValueError(f"The shared encoder gives fewer than {columns.stop} columns.")

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        wide = [model.ops.alloc2f(*table.shape) for table in tables]
        for table, gradient in zip(wide, gradients):
            table[:, columns] = gradient
        return backprop_all(wide)

    # spaCy's listener answers for a Doc with no tensor with zeros that are already narrow.
    width = columns.stop - columns.start
    return [table if table.shape[1] == width else table[:, columns] for table in tables], backprop
