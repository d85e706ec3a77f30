"""Joining, slicing and JSON keep all annotation."""

import json
import unicodedata

import numpy as np
import pytest
from spacy.tokens import Doc, DocBin

from spacy_koref import make_dialogue
from spacy_koref.annotation import get_speakers, set_clusters
from spacy_koref.annotation.chains import back_up_scores
from spacy_koref.annotation.references import (
    DROPPED_KEY,
    QUOTES_KEY,
    Reference,
    set_names,
    set_references,
)
from spacy_koref.documents import from_json, join_docs, slice_doc, to_json

TEXTS = ["김도윤은 의사다. 그는 바쁘다.", "비가 온다.", "", "박서연은 화가다. 그녀는 서울에 산다."]


def annotated(nlp, name, score):
    """A dialogue that has every kind of span group and attr."""
    doc = make_dialogue(nlp, [(name, f'{name} 교수가 왔다. 곧 떠났다. 그는 "가자"고 했다.')])

    def find(text):
        return doc.char_span(start := doc.text.index(text), start + len(text))

    full, he = find(f"{name} 교수"), find("그")
    set_clusters(doc, [[full, he]])
    attrs = {"scores": [score, score], "confidences": [1.0, score], "speaker": name}
    doc.spans["coref_clusters_1"].attrs.update(attrs)
    set_references(doc, DROPPED_KEY, [Reference(find("떠났다"), full, name, score)])
    set_references(doc, QUOTES_KEY, [Reference(find('"가자"'), he, None, score)])
    set_names(doc, [(find(name), full)])
    back_up_scores(doc)
    return doc


def chainless(nlp):
    doc = nlp("떠났다.")
    set_references(doc, DROPPED_KEY, [Reference(doc[:2], None, "writer", 0.7)])
    back_up_scores(doc)
    return doc


@pytest.fixture
def docs(korean):
    first, second = annotated(korean, "김도윤", 0.9), annotated(korean, "최준호", 0.4)
    return [chainless(korean), first, chainless(korean), korean(""), second, first.copy()]


def described(*docs):
    subjects = [s for doc in docs for s in doc._.dropped_subjects]
    quotes = [quote for doc in docs for quote in doc._.quotes]
    chains = [chain for doc in docs for chain in doc._.coref_clusters]
    return {
        "chains": [(repr(c), c.name, c.speaker, c.scores, c.confidences) for c in chains],
        "subjects": [(s.predicate.text, str(s.antecedent), s.speaker, s.score) for s in subjects],
        "quotes": [(q.span.text, str(q.speaker), q.name, q.score) for q in quotes],
        "resolved": [word for doc in docs for word in doc._.resolved_text.split()],
        "speakers": [speaker for doc in docs for speaker in get_speakers(doc)],
        "graphs": [s._.amr.triples for doc in docs for s in doc.sents if s._.amr],
    }


def stored(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(doc.vocab))


def without_user_data(doc):
    copy = doc.copy()
    copy.user_data = {key: value for key, value in doc.user_data.items() if "amr_record" in key}
    return copy


JOINS = {
    "spacy": Doc.from_docs,
    "nested": lambda docs: Doc.from_docs([Doc.from_docs(docs[:2]), Doc.from_docs(docs[2:])]),
    "read between": lambda docs: Doc.from_docs([join_docs([Doc.from_docs(docs[:3])]), *docs[3:]]),
    "stored": lambda docs: stored(Doc.from_docs(docs)),
    "ours": join_docs,
    "ours, with no backup": lambda docs: join_docs(map(without_user_data, docs)),
}


@pytest.mark.parametrize("join", JOINS.values(), ids=JOINS)
def test_joining_keeps_everything_and_chains_apart(docs, bundle, join):
    joined = join(docs)
    assert described(joined) == described(*docs)
    assert joined._.resolved_text.count("그는") == 1  # the doubtful one
    assert [joined.spans[f"coref_clusters_{n}"][0][0].text[0] for n in (1, 2, 3)] == [*"김최김"]
    docs = list(bundle.pipe(TEXTS))
    assert described(join(docs)) == described(*docs)


def test_spacy_keeps_chains_apart_without_user_data(docs):
    joined = Doc.from_docs(docs, exclude=["user_data"])
    assert [chain.name for chain in joined._.coref_clusters] == ["김도윤", "최준호", "김도윤"]
    assert joined._.coref_clusters[0].scores == (None, None)


def test_groups_made_by_hand_are_kept_apart_too(korean):
    docs = [korean("그는 갔다."), korean("그녀는 왔다.")]
    for doc in docs:
        doc.spans["coref_clusters_1"] = [doc[:1]]
    assert [chain.main.text for chain in join_docs(docs)._.coref_clusters] == ["그", "그녀"]


def test_spancats_scores_are_kept(bundle):
    doc = bundle.make_doc(TEXTS[0])
    doc.spans["sc"] = [doc[:1], doc[2:3]]
    doc.spans["sc"].attrs["scores"] = np.array([0.5, 0.25], dtype="float32")
    joined = join_docs([bundle(doc), doc])
    data = json.loads(json.dumps(to_json(slice_doc(joined[1:]))))
    assert data["koref"]["attrs"]["sc"] == {"scores": [0.25, 0.5, 0.25]}


def test_chains_set_on_a_joined_doc_may_cross_its_texts(docs):
    joined = Doc.from_docs(docs)
    set_clusters(joined, [[joined[:1], joined[-1:]]])
    assert [len(chain) for chain in joined._.coref_clusters] == [2]
    assert [quote.score for quote in joined._.quotes] == [0.9, 0.4, 0.9]


def test_slicing_undoes_joining(docs, bundle):
    for parts in (docs, list(bundle.pipe(TEXTS))):
        joined, start = Doc.from_docs(parts), 0
        for part in parts:
            assert described(slice_doc(joined[start : start + len(part)])) == described(part)
            start += len(part)


def test_a_slice_points_at_no_mention_outside_it(docs):
    _, second, third = docs[1].sents
    found = described(slice_doc(docs[1][second.start : third.end]))
    assert found["chains"] == [("Cluster('그': '그')", None, "김도윤", (0.9,), (0.9,))]
    assert found["subjects"] == [("떠났다", "그", "김도윤", 0.9)]
    assert set(found["speakers"]) == {"김도윤"}
    assert described(slice_doc(second))["subjects"] == [("떠났다", "None", "김도윤", 0.9)]


@pytest.mark.filterwarnings("ignore:.W102")
def test_json(docs, bundle):
    decomposed = bundle(unicodedata.normalize("NFD", TEXTS[0]))
    decomposed.user_data["id"] = 7
    for doc in (*docs, Doc.from_docs(docs), *bundle.pipe(TEXTS), decomposed):
        back = from_json(doc.vocab, json.loads(json.dumps(to_json(doc))))
        assert described(back) == described(doc)
        assert to_json(back) == json.loads(json.dumps(to_json(doc)))
        assert described(Doc.from_docs([back, back])) == described(doc, doc)
    assert back.user_data["id"] == 7 and back[0].norm_ == "김도윤"
    with pytest.raises(ValueError, match=r"Doc\.from_json"):
        from_json(doc.vocab, doc.to_json())


@pytest.mark.filterwarnings("ignore:The component")
def test_that_a_component_stood_aside_is_kept(bundle):
    doc = bundle(TEXTS[0], disable=["ner"])
    for each in (join_docs([doc]), slice_doc(doc[-3:]), from_json(doc.vocab, to_json(doc))):
        with pytest.raises(ValueError, match="'ner'"):
            _ = each._.coref_clusters
