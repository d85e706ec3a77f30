"""What a page tells of all its documents together."""

from collections import defaultdict
from dataclasses import dataclass, field

from ..korean.glossary import explain
from .document import Document
from .referents import ORGANISATIONS, PEOPLE


@dataclass
class Name:
    """`places` has the numbers of its referents, by the index of their document."""

    text: str
    places: dict[int, list[int]] = field(default_factory=dict)
    size: int = 0


def index_names(documents: list[Document]) -> dict[str, list[Name]]:
    """People and organisations, with those in most documents first."""
    groups: dict[str, dict[str, Name]] = defaultdict(dict)
    for index, document in enumerate(documents):
        for referent in document.referents:
            # A bare label, such as "writer", is another person in each document.
            if referent.name and referent.size:
                name = groups[referent.group].setdefault(referent.name, Name(referent.name))
                name.places.setdefault(index, []).append(referent.number)
                name.size += referent.size
    return {
        group: sorted(groups[group].values(), key=lambda name: (-len(name.places), -name.size))
        for group in (PEOPLE, ORGANISATIONS)
        if group in groups
    }


def legend(documents: list[Document]) -> dict[str, str]:
    """The entity labels that occur, with their meaning where it is known."""
    labels = sorted({label for document in documents for label in document.entity_labels})
    return {label: meaning for label in labels if (meaning := explain(label))}
