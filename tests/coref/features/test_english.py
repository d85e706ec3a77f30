"""The resolvers on English dialogue."""

import numpy as np
import pytest
import spacy
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

import spacy_koref
from spacy_koref.annotation import get_clusters, set_clusters, set_scope
from spacy_koref.coref.features.cues import CUE_GROUPS, MENTION_CUES, PAIR_CUES, ROWS_PER_CUE
from spacy_koref.coref.features.english.analysis import EnglishAnalysis
from spacy_koref.english.phrases import describe

WORDS = 'I we you he she it they that the a my those Ann cat cats king , . " is and uh'
ENGLISH = spacy.blank("en")
ENCODER = {"@architectures": "spacy.HashEmbedCNN.v2", "width": 16, "depth": 1, "embed_size": 200}
ENCODER |= {"window_size": 1, "maxout_pieces": 2, "subword_features": False}
ENCODER |= {"pretrained_vectors": None}


def analyse(turns, words):
    """Each occurrence of one of the words is a candidate."""
    doc = spacy_koref.make_dialogue(ENGLISH, turns)
    extents = [(token.i, token.i + 1) for token in doc if token.text in words.split()]
    return EnglishAnalysis(doc, np.array(extents), CUE_GROUPS)


@pytest.mark.parametrize(
    ("text", "form", "stem", "plural"),
    [
        ("uh them", "THEY", "them", True),
        ("those", "THAT", "those", True),
        ("US", "NAME", "us", False),
        ("that old box of batteries", "DEMONSTRATIVE", "box", False),
        ("her children", "POSSESSED", "children", True),
        ("the king 's", "DEFINITE", "king", False),
        ("salt and pepper", "BARE", "pepper", True),
        ("uh", "BARE", "uh", False),
        ("3 cats !", "INDEFINITE", "cat", True),
    ],
)
def test_a_phrase_is_described(text, form, stem, plural):
    phrase = describe(text.split())
    assert (phrase.form.name, phrase.stem, phrase.plural) == (form, stem, plural)


def test_i_you_and_names_stand_for_participants():
    turns = [
        ("Ann Lee", "I need you"),
        ("the cook", 'you said " I left " , Ann'),
        ("Bo", "I saw you , cook"),
    ]
    assert analyse(turns, "I you Ann cook").table.participant.tolist() == [0, 1, 0, -1, 0, 2, 1, 1]


def test_each_speakers_i_is_one_chain_whatever_the_network_says():
    analysis = analyse([("A", "I won"), ("B", "I lost"), ("A", "I know")], "I")
    assert analysis.choose_links([(1, 0, 0.99), (2, 1, 0.99)], 0.5) == [(2, 0, 1.0)]


def test_pairs_grow_linearly_and_still_reach_a_distant_head():
    analysis = analyse(
        [("A", "kettle"), *[("B", "I like it and that")] * 400, ("A", "kettles")],
        "kettle kettles I it that",
    )
    pairs, size = analysis.pairs, analysis.table.size
    assert (pairs.antecedent < pairs.mention).all()
    assert np.bincount(pairs.mention).max() < 60
    assert 0 in pairs.antecedent[pairs.mention == size - 1]


def test_every_cue_stays_in_its_own_rows():
    generator = np.random.default_rng(0)
    turns = [
        (str(generator.choice(["Ann", "king", "C"])), " ".join(generator.choice(WORDS.split(), 9)))
        for _ in range(150)
    ]
    doc = spacy_koref.make_dialogue(ENGLISH, turns)
    doc = spacy.pipeline.Sentencizer()(doc)
    extents = np.array([(i, i + n) for i in range(len(doc) - 3) for n in (3, 1)])
    analysis = EnglishAnalysis(doc, extents, CUE_GROUPS)
    for rows, most in ((analysis.mention_cues, MENTION_CUES), (analysis.pair_cues, PAIR_CUES)):
        assert rows.shape[1] <= most
        assert (rows // ROWS_PER_CUE == np.arange(rows.shape[1])).all()


def example(nlp, speakers, chains):
    doc, gold = (spacy_koref.make_dialogue(nlp, zip(speakers, ["I saw you"] * 2)) for _ in "12")
    doc.spans["mentions"] = [doc[i : i + 1] for i in (0, 2, 4, 6)]
    set_clusters(gold, [[gold[i : i + 1] for i in chain] for chain in chains])
    return Example(doc, gold)


@pytest.mark.parametrize(
    ("architecture", "settings"), [("MentionPointer", {"speakers": True}), ("AntecedentRanker", {})]
)
def test_the_same_words_are_resolved_by_who_says_them(architecture, settings):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    model = {"@architectures": f"spacy_koref.{architecture}.v1", "tok2vec": ENCODER, "width": 16}
    model |= {"dropout": 0.0, "precision": "float32", **settings}
    nlp.add_pipe("koref_coref", config={"model": model, "candidates": ["mentions"]})
    wanted = {"AA": [[0, 4], [2, 6]], "AB": [[0, 6], [2, 4]]}
    examples = [example(nlp, speakers, chains) for speakers, chains in wanted.items()]
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.02)
    for _ in range(40):
        nlp.update(examples, sgd=optimizer)
    loaded = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for speakers, chains in wanted.items():
        doc = loaded(example(loaded, speakers, []).predicted)
        assert [[mention.start for mention in chain] for chain in get_clusters(doc)] == chains
    for text, mentions in (("", 0), ("Hm", 0), ("I", 1), (" ", 1)):
        doc = loaded.make_doc(text)
        doc.spans["mentions"] = [doc[:]] * mentions
        assert get_clusters(loaded(doc)) == []


def test_the_tagger_writes_only_the_scopes_asked_for():
    fix_random_seed(0)
    nlp = spacy.blank("en")
    model = {"@architectures": "spacy_koref.BracketTagger.v1", "tok2vec": ENCODER, "width": 16}
    tagger = nlp.add_pipe("koref_mentions", config={"model": model | {"dropout": 0.0}})
    examples = [example(nlp, "AB", [[0]]), example(nlp, "AB", [[2]])]
    set_scope(examples[1].reference, "other")
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.02)
    for _ in range(60):
        nlp.update(examples, sgd=optimizer)

    def found():
        doc = nlp(examples[0].text)
        return [(span.start, span.label_) for span in doc.spans["mentions"]]

    assert found() == [(0, "all"), (2, "other")]
    tagger.scopes = ["other"]
    assert found() == [(2, "")]
    tagger.scopes = ["people"]
    with pytest.raises(ValueError, match="'people'"):
        found()
