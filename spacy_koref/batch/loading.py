"""Load a pipeline with the components that a job needs, and no others."""

from collections.abc import Collection
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.util import get_package_path, import_file, is_package
from thinc.api import set_gpu_allocator

from .. import load
from .settings import Pipeline


class Task(NamedTuple):
    needs: tuple[str, ...]  # other tasks
    score: str  # one that any component for the task gives


TASKS = {
    "parser": Task((), "dep_las"),
    "ner": Task((), "ents_f"),
    "mentions": Task((), "mentions_f"),
    "coref": Task(("parser", "ner", "mentions"), "coref_conll_f"),
    "amr": Task(("parser", "ner"), "smatch_f"),
}


def load_pipeline(pipeline: Pipeline, tasks: Collection[str] = TASKS) -> Language:
    """`tasks` are those whose results are used. Chosen components take their place."""
    if pipeline.code:
        import_file("koref_user_code", pipeline.code)
    if pipeline.gpu_id is not None:
        spacy.require_gpu(pipeline.gpu_id)
        set_gpu_allocator("pytorch")  # or CuPy and torch would each hold memory back
    chosen = pipeline.components
    wanted = set(tasks if chosen is None else chosen)
    wanted.update(*[TASKS[name].needs for name in wanted if name in TASKS])
    if "mentions" in wanted and pipeline.name != Pipeline.name:
        wanted |= {"parser", "ner"}  # the rule-based detector reads both
    nlp = _load(pipeline, exclude=[name for name in TASKS if name not in wanted])
    if chosen is not None:
        if unknown := [name for name in chosen if name not in nlp.pipe_names]:
            names = ", ".join(_load(pipeline, exclude=[]).pipe_names) or "none"
            raise ValueError(f"{pipeline.name} has no component {unknown[0]!r}. It has: {names}.")
        for name, component in nlp.pipeline:
            if name not in wanted and not hasattr(component, "listeners"):
                nlp.disable_pipe(name)
    if pipeline.threshold is not None:
        _set_threshold(nlp, pipeline.threshold)
    return nlp


def _load(pipeline: Pipeline, exclude: list[str]) -> Language:
    if pipeline.size == Pipeline.size:
        return spacy.load(pipeline.name, exclude=exclude)
    return load(size=pipeline.size, base=pipeline.base, exclude=exclude)


def _set_threshold(nlp: Language, threshold: float) -> None:
    resolvers = [nlp.get_pipe(name) for name in _pipes_for(nlp, "coref")]
    adjustable: list[Any] = [each for each in resolvers if hasattr(each, "threshold")]
    if not adjustable:
        raise ValueError("--threshold is for a trained 'coref' component, and this job runs none.")
    for resolver in adjustable:
        resolver.threshold = threshold


def performs(nlp: Language, task: str) -> bool:
    return bool(_pipes_for(nlp, task))


def _pipes_for(nlp: Language, task: str) -> list[str]:
    scores = {name: nlp.get_pipe_meta(name).default_score_weights or () for name in nlp.pipe_names}
    return [name for name in scores if name == task or TASKS[task].score in scores[name]]


def fingerprint(pipeline: Pipeline) -> str:
    """Changes when the pipeline is retrained or upgraded, so that no stale result is reused."""
    installed = is_package(pipeline.name)
    folder = get_package_path(pipeline.name) if installed else Path(pipeline.name)
    found = folder.rglob("*") if installed or (folder / "meta.json").exists() else ()
    files = [path for path in sorted(found) if path.is_file() and path.suffix != ".pyc"]
    files += [Path(pipeline.code)] if pipeline.code else []
    stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return repr((version("spacy_koref"), pipeline.components, stamps or pipeline.name))
