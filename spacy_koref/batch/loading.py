"""Load a pipeline with the components that a job needs, and no others."""

from collections.abc import Collection
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import spacy
from spacy.language import Language
from spacy.util import get_package_path, import_file, is_package
from thinc.api import set_gpu_allocator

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
    nlp = spacy.load(pipeline.name, exclude=[name for name in TASKS if name not in wanted])
    if chosen is not None:
        if unknown := [name for name in chosen if name not in nlp.pipe_names]:
            names = ", ".join(spacy.load(pipeline.name).pipe_names) or "none"
            raise ValueError(f"{pipeline.name} has no component {unknown[0]!r}. It has: {names}.")
        for name, component in nlp.pipeline:
            if name not in wanted and not hasattr(component, "listeners"):
                nlp.disable_pipe(name)
    return nlp


def performs(nlp: Language, task: str) -> bool:
    scores = (nlp.get_pipe_meta(name).default_score_weights or () for name in nlp.pipe_names)
    return task in nlp.pipe_names or any(TASKS[task].score in names for names in scores)


def fingerprint(pipeline: Pipeline) -> str:
    """Changes when the pipeline is retrained or upgraded, so that no stale result is reused."""
    installed = is_package(pipeline.name)
    folder = get_package_path(pipeline.name) if installed else Path(pipeline.name)
    found = folder.rglob("*") if installed or (folder / "meta.json").exists() else ()
    files = [path for path in sorted(found) if path.is_file() and path.suffix != ".pyc"]
    files += [Path(pipeline.code)] if pipeline.code else []
    stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return repr((version("spacy_koref"), pipeline.components, stamps or pipeline.name))
