"""What a component does when its needs are left out: it stands aside, except in training."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from spacy.tokens import Doc

from ..annotation.needs import Task, UnmetNeedError, clear_stood_aside, set_stood_aside

_are_enforced = ContextVar("needs_are_enforced", default=False)


@contextmanager
def needs_enforced() -> Iterator[None]:
    """Make an unmet need an error at once, where a gap would be learnt from or scored."""
    token = _are_enforced.set(True)
    try:
        yield
    finally:
        _are_enforced.reset(token)


class StandsAside:
    """The base of every component."""

    name: str
    task: Task
    _warned: frozenset[str] = frozenset()

    @contextmanager
    def _or_stand_aside(self, doc: Doc) -> Iterator[None]:
        """Goes around the work on one Doc, which may raise `UnmetNeedError`."""
        clear_stood_aside(doc, self.task)
        try:
            yield
        except UnmetNeedError as error:
            if _are_enforced.get():
                raise
            cause = f"The component '{self.name}' stood aside and wrote nothing. {error}"
            self._warn_once(cause)
            if len(doc):
                set_stood_aside(doc, self.task, cause)

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            warnings.warn(message, stacklevel=2)
            self._warned |= {message}
