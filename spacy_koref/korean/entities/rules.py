"""The `rules` of `koref_ner` for Korean."""

from collections.abc import Callable, Container, Sequence

from spacy.tokens import Doc
from spacy.util import registry

from ..reference.lexicon import NAME_LABELS
from .companies import mark_companies
from .endings import mark_endings
from .hanja import mark_hanja
from .numbers import mark_numbers
from .people import mark_people
from .sheet import Sheet

Entities = Sequence[tuple[int, int, str]]


@registry.misc("spacy_koref.KoreanEntityRules.v1")
def make_korean_entity_rules() -> Callable[[Doc, Entities, Container[str]], Entities]:
    return correct_entities


def correct_entities(doc: Doc, entities: Entities, labels: Container[str]) -> Entities:
    """Correct (start, end, label) entities. Only KLUE's labels are removed, and `labels` added."""
    sheet = Sheet(doc, entities, labels)
    mark_numbers(sheet)
    mark_endings(sheet)
    mark_people(sheet)
    mark_hanja(sheet)
    mark_companies(sheet)
    _mark_glosses(sheet)
    return sheet.entities()


def _mark_glosses(sheet: Sheet) -> None:
    """A name's spelling in brackets is one entity, with the same label: 톰 브라운(Thom Browne)."""
    for entity in sheet.entities():
        if entity.label in NAME_LABELS and sheet.forms[entity.end] == "(":
            start = end = entity.end + 1
            while sheet.tags[end] in ("SL", "SH"):
                end += 1
            is_spelling = sheet.forms[end] == ")" and not sheet.forms[start].isupper()
            found = {other.end for other in sheet.entity_at[start:end] if other}
            if is_spelling and found and max(found) <= end + 1:
                sheet.put(start, end, entity.label)
