from spacy.tokens import Doc, Span
from spacy.training import Example

from spacy_koref.ner.scoring import score_entities


def test_an_entity_inside_a_token_counts_as_missed(korean):
    gold = Doc(
        korean.vocab, ["한", "미", "회담", "서울"], [0, 1, 1, 0], ents=["B-LC", "B-LC", "O", "B-LC"]
    )
    doc = Doc(korean.vocab, ["한미", "회담", "서울"], [1, 1, 0])
    doc.ents = [Span(doc, 0, 1, "LC"), Span(doc, 2, 3, "LC")]
    scores = score_entities([Example(doc, gold)])
    assert (round(scores["ents_p"], 3), round(scores["ents_r"], 3)) == (0.5, 0.333)


def test_no_gold_gives_no_score(korean):
    assert score_entities([Example(korean("서울"), korean("서울"))])["ents_f"] is None
