"""Our Doc and Span attributes. Importing this module adds them.

Every spaCy pipeline imports it, so a getter's module is imported only when the getter is called.
"""

from functools import partial
from importlib import import_module
from typing import Any

from spacy.tokens import Doc, Span

AMR_RECORD = "amr_record"

# The owner, the attribute, and the module and function that give its value.
_GETTERS: list[tuple[type[Doc] | type[Span], str, str, str]] = [
    (Doc, "amr_graph", "meaning.graph", "document_graph"),
    (Doc, "clauses", "meaning.clauses", "clauses"),
    (Doc, "coref_clusters", "coref.views", "coref_clusters"),
    (Doc, "dropped_subjects", "coref.references", "dropped_subjects"),
    (Doc, "eojeols", "korean.tokens.phrases", "eojeols"),
    (Doc, "quotes", "coref.references", "quotes"),
    (Doc, "resolved_mentions", "coref.resolved", "resolved_mentions"),
    (Doc, "resolved_text", "coref.resolved", "resolved_text"),
    (Span, "amr", "annotation.graphs", "get_penman"),
    (Span, "amr_alignments", "annotation.graphs", "get_alignments"),
    (Span, "amr_graph", "amr.views", "sentence_graph"),
    (Span, "amr_status", "annotation.graphs", "get_status"),
    (Span, "coref_cluster", "coref.views", "coref_cluster"),
    (Span, "dictionary_form", "korean.tokens.dictionary", "dictionary_form"),
    (Span, "enclosing_cluster", "coref.views", "enclosing_cluster"),
]


def _get(module: str, function: str, owner: Doc | Span) -> Any:
    return getattr(import_module(f"{__package__}.{module}"), function)(owner)


Span.set_extension(AMR_RECORD, default=None, force=True)
for _owner, _name, _module, _function in _GETTERS:
    _owner.set_extension(_name, getter=partial(_get, _module, _function), force=True)
