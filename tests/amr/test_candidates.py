import pytest

import spacy_koref
from spacy_koref.amr.anchored.candidates import EVIDENCE_WIDTH, find_candidates
from spacy_koref.amr.anchored.lexicon import NAME, Lexicon, learn_lexicon
from spacy_koref.amr.anchored.spelling import extents, last_spelling_ends, number_of, spellings
from spacy_koref.amr.sentence import read_sentence

TEXT = "서울 시립 미술관 별관 직원은 '나는 간다'를 1억2천3백4십5만 번 끌고 갔다."


@pytest.fixture(scope="module")
def sentence():
    return read_sentence(spacy_koref.blank()(TEXT)[:])


def readings_of(sentence, tables):
    found = find_candidates(sentence, Lexicon(tables))
    texts = ["".join(token.text for token in sentence[a:b]) for a, b in found.extents]
    assert found.evidence.shape == (len(found.readings), EVIDENCE_WIDTH)
    return {
        (texts[run], reading): evidence
        for run, reading, evidence in zip(found.runs, found.readings, found.evidence)
    }


@pytest.mark.parametrize("tagged", [True, False])
def test_no_run_that_spells_something_is_passed_over(sentence, tagged):
    sentence = sentence if tagged else tuple(token._replace(tag="") for token in sentence)
    ends = last_spelling_ends(sentence)
    spelt = [
        (start, end)
        for (start, end), text in extents(sentence)
        if spellings(sentence[start:end], text) or number_of(sentence[start:end], text)
    ]
    assert max(end - start for start, end in spelt) > 6  # the number
    assert all(end <= ends[start] for start, end in spelt)


def test_a_name_is_four_nouns_at_most_or_is_quoted(sentence):
    readings = readings_of(sentence, learn_lexicon([], []))
    names = {text for text, reading in readings if reading == NAME}
    assert {"서울시립미술관별관", "시립미술관별관직원", "나는간다"} <= names
    assert not {"서울시립미술관별관직원", "직원은", "끌고갔"} & names


def test_a_particle_is_a_candidate_only_if_the_lexicon_has_read_it(sentence):
    tables = learn_lexicon([], [])
    assert "를" not in {text for text, _ in readings_of(sentence, tables)}
    tables["seen"]["를"], tables["readings"]["를"] = {"": 2}, {"and": 1}
    readings = readings_of(sentence, tables)
    assert readings["를", "and"][2] == pytest.approx(1 / 2.5)
    assert not readings["서울", "서울"].any()


def test_a_known_stem_is_found_past_where_any_rule_would_stop(sentence):
    tables = learn_lexicon([], [])
    tables["readings"]["직원은'나는"] = {"and": 1}
    assert ("직원은'나는", "and") in readings_of(sentence, tables)


def test_plausible_runs_have_the_readings_that_they_have_among_all(sentence):
    lexicon = Lexicon(learn_lexicon([], []))
    every = find_candidates(sentence, lexicon)
    plausible = every.extents[::7]
    found = find_candidates(sentence, lexicon, [*plausible, (0, len(sentence))])
    kept = every.runs % 7 == 0
    assert found.extents == plausible and found.features == every.features[::7]
    assert found.readings == [reading for reading, own in zip(every.readings, kept) if own]
