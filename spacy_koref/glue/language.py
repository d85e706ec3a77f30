"""What we mend on a pipeline that has one of our parts. Other pipelines are left alone."""

from functools import partial
from pathlib import Path
from traceback import walk_tb
from typing import Any

from spacy import util
from spacy.language import Language
from thinc.api import Optimizer

from .needs import needs_enforced


def adapt_pipeline(nlp: Language) -> None:
    """Set on the instance, since a saved config names spaCy's own class."""
    if type(nlp).create_optimizer is Language.create_optimizer:
        vars(nlp).setdefault("create_optimizer", partial(_create_optimizer, nlp))
    vars(nlp).setdefault("from_disk", partial(_from_disk, nlp))
    for method in ("update", "evaluate"):
        vars(nlp).setdefault(method, partial(_with_needs_enforced, nlp, method))


def join_pipeline(nlp: Language, component: Any) -> None:
    """Also let the component notice Docs that this pipeline's tokenizer did not make."""
    adapt_pipeline(nlp)
    if hasattr(component, "check_tokens"):
        component.check_tokens = getattr(nlp.tokenizer, "check_tokens", None)


def _create_optimizer(nlp: Language) -> Optimizer:
    """spaCy's own does not fill in variables, such as our schedules' `${training.max_steps}`."""
    settings = nlp.config.interpolate()["training"]["optimizer"]
    return util.registry.resolve({"optimizer": settings})["optimizer"]


def _with_needs_enforced(nlp: Language, method: str, *arguments: Any, **options: Any) -> Any:
    with needs_enforced():
        return getattr(type(nlp), method)(nlp, *arguments, **options)


def _from_disk(nlp: Language, *arguments: Any, **options: Any) -> Language:
    """spaCy's own passes on what a parser of JSON or msgpack says, which names no file."""
    try:
        return type(nlp).from_disk(nlp, *arguments, **options)
    except (OSError, ImportError, MemoryError, Warning):
        raise
    except Exception as error:
        if (path := _file_being_read(error)) is None:
            raise
        cause = str(error) or type(error).__name__
        raise ValueError(f"Cannot load {path}, which may be damaged: {cause}") from error


def _file_being_read(error: Exception) -> Path | None:
    """Every part is read by `util.from_disk`, so its innermost call knows which one failed."""
    frames = [frame for frame, _ in walk_tb(error.__traceback__)]
    calls = [frame.f_locals for frame in frames if frame.f_code is util.from_disk.__code__]
    return next((call["path"] / call["key"] for call in reversed(calls) if "key" in call), None)
