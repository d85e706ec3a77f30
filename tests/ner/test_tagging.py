import numpy as np
import pytest

from spacy_koref.ner.tagging import make_legal, read_entities

TAGS = ["O", *(part + label for label in "01" for part in "BIES")]


@pytest.mark.parametrize(
    "tags, starts, entities",
    [
        ("B0 I0 E0 O S1 S1", [0], [(0, 3, 0), (4, 5, 1), (5, 6, 1)]),
        ("I0 I0 O E1 B1", [0], [(0, 2, 0), (3, 4, 1), (4, 5, 1)]),
        ("B0 E1 B0 B0 I0", [0], [(0, 1, 0), (1, 2, 1), (2, 3, 0), (3, 5, 0)]),
        ("B0 I0 E0", [0, 2], [(0, 2, 0), (2, 3, 0)]),
    ],
)
def test_tags_chosen_alone_are_read_as_conlleval_reads_them(tags, starts, entities):
    numbers = np.array([TAGS.index(tag) for tag in tags.split()])
    assert read_entities(make_legal(numbers, np.array(starts))) == entities
