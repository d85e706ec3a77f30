from spacy.training import Example

from spacy_koref.annotation import set_clusters
from spacy_koref.annotation.references import DROPPED_KEY, QUOTES_KEY, Reference, set_references
from spacy_koref.coref.calibration import reliability

TEXT = "민수가 영희를 만났다. 그는 웃었다. 그녀는 울었다. 곧 떠났다."


def annotated(korean, chains, subject):
    doc = korean(TEXT)

    def span(words):
        return doc.char_span(TEXT.index(words), TEXT.index(words) + len(words))

    set_clusters(doc, [map(span, chain) for chain in chains])
    set_references(doc, DROPPED_KEY, [Reference(span("떠났다"), span(subject), None, 0.6)])
    set_references(doc, QUOTES_KEY, [])
    return doc


def test_each_score_is_judged_in_its_band(korean):
    gold = annotated(korean, [["민수", "그"], ["영희", "그녀"]], "영희")
    found = annotated(korean, [["민수", "그", "그녀"]], "그녀")
    found.spans["coref_clusters_1"].attrs["confidences"] = [1.0, 0.98, 0.92]
    assert reliability([Example(found, gold)]) == {
        "mentions": {"0.9": {"count": 2, "score": 95.0, "right": 50.0}},
        "dropped_subjects": {"0.5": {"count": 1, "score": 60.0, "right": 100.0}},
    }
