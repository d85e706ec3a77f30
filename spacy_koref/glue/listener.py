"""A listener that reads some columns of the shared encoder's output."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate

from spacy.pipeline.tok2vec import Tok2VecListener, forward
from spacy.tokens import Doc
from spacy.util import registry
from thinc.types import Floats2d

from ..nn.columns import Columns, check_width, width_of


@registry.architectures("spacy_koref.ColumnListener.v1")
def build_column_listener(columns: list[list[int]], upstream: str = "*") -> Tok2VecListener:
    """Gives the columns of each [start, stop] range. It is saved as spaCy's own listener is, so a
    component that was trained on one encoder also runs where another encoder stands beside it.
    """
    listener = Tok2VecListener(upstream_name=upstream, width=width_of(columns))
    listener._func = partial(_read_columns, columns)
    return listener


def _read_columns(
    columns: Columns, model: Tok2VecListener, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable]:
    tables, backprop_all = forward(model, docs, is_train)
    ranges = [slice(start, stop) for start, stop in columns]

    def narrowed(doc: Doc, table: Floats2d) -> Floats2d:
        # spaCy's listener answers for a Doc with no tensor with zeros that are already narrow.
        if not is_train and not doc.tensor.size:
            return table
        check_width(columns, table.shape[1])
        return model.ops.xp.concatenate([table[:, each] for each in ranges], axis=1)

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        wide = [model.ops.alloc2f(*table.shape) for table in tables]
        cuts = list(accumulate(each.stop - each.start for each in ranges))[:-1]
        for table, gradient in zip(wide, gradients):
            for each, part in zip(ranges, model.ops.xp.split(gradient, cuts, axis=1)):
                table[:, each] += part
        return backprop_all(wide)

    return [narrowed(*each) for each in zip(docs, tables)], backprop
