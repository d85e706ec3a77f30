import numpy as np
import pytest
import spacy
from spacy.training import Example
from spacy.util import registry

from spacy_koref.annotation import get_clusters, set_clusters
from spacy_koref.coref.features.english.analysis import english_features
from spacy_koref.coref.features.korean.analysis import korean_features
from spacy_koref.coref.features.protocol import Gathered
from spacy_koref.coref.features.speakers import NOBODY, SpeakerNames, Turns


def capitalised(doc, *, sources, listed, cues):
    return Gathered(np.array([(token.i, token.i + 1) for token in doc if token.is_title]), None)


registry.misc.register("test.Capitalised.v1", func=lambda: capitalised)


@pytest.mark.parametrize(
    ("lang", "named", "wanted"),
    [
        ("en", None, english_features),
        ("xx", None, korean_features),
        ("de", {"@misc": "spacy_koref.EnglishFeatures.v1"}, english_features),
    ],
)
def test_features_follow_the_language_unless_they_are_named(lang, named, wanted):
    assert spacy.blank(lang).add_pipe("koref_coref", config={"features": named}).features is wanted


def test_a_users_features_choose_the_candidates():
    nlp = spacy.blank("xx")
    encoder = {"@architectures": "spacy_koref.MorphemeEncoder.v1", "vector_rows": 0, "width": 16}
    config = {
        "model": {"@architectures": "spacy_koref.MentionPointer.v1", "tok2vec": encoder},
        "features": {"@misc": "test.Capitalised.v1"},
        "candidates": ["phrases"],
        "singletons": True,
        "filter_mentions": False,
    }
    nlp.add_pipe("koref_coref", config=config)
    gold = nlp.make_doc("Ann saw Bo")
    set_clusters(gold, [[gold[:1]]])
    nlp.initialize(lambda: [Example(nlp.make_doc(gold.text), gold)])
    assert {m.text for chain in get_clusters(nlp(gold.text)) for m in chain} == {"Ann", "Bo"}


def test_the_addressee_is_the_nearest_other_speaker():
    turns = Turns([None, "A", None, "A", "B", "C", "A"])
    assert turns.speaker.tolist() == [NOBODY, 0, NOBODY, 0, 1, 2, 0]
    assert turns.addressee.tolist() == [NOBODY, 1, NOBODY, 1, 0, 1, 2]


def test_a_name_that_two_speakers_share_is_nobodys():
    names = SpeakerNames(["Ann Lee", "Bo Lee"], str.split)
    assert [names.find("Bo"), names.find("Cy", "Ann"), names.find("Lee", "Ann")] == [1, 0, NOBODY]
