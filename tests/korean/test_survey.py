import numpy as np
import pytest
from spacy.tokens import Span

from spacy_koref.annotation import set_speakers
from spacy_koref.korean.reference.places import survey
from spacy_koref.words import text_of

TEXT = ' 민준은  "간다"고 말했다.\n그는 갔다. '


def test_a_kept_survey_is_handed_on_once(korean):
    doc = korean(TEXT)
    kept = survey(doc, keep=True)
    assert survey(doc) is kept and survey(doc) is not kept


@pytest.mark.parametrize(
    "change",
    [
        lambda doc: doc.set_ents([Span(doc, 1, 2, "PS")]),
        lambda doc: set_speakers(doc, [(0, 4, "가은")]),
        lambda doc: setattr(doc[1], "tag_", "VV"),
        lambda doc: setattr(doc[2], "is_sent_start", True),
    ],
)
def test_a_change_to_the_doc_in_between_is_seen(korean, change):
    doc = korean(TEXT)
    before = survey(doc, keep=True)
    change(doc)
    after = survey(doc)
    assert not np.array_equal(*(np.hstack([s.marks, s.analysis]) for s in (before, after)))


@pytest.mark.parametrize("text", [TEXT, "", "가"])
def test_the_text_is_rebuilt_exactly(korean, text):
    assert text_of(korean(text)) == text
