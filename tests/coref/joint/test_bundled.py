"""Who is who, by the bundled resolver. The people are invented."""

import pytest
import spacy
from spacy.tokens import DocBin

import spacy_koref
from spacy_koref.glue.model import get_shim

NEWS = (
    '구하람 장관은 3일 새 공장을 찾았다. 이어 "저는 직원들을 믿습니다"라고 말했다. '
    "구 장관은 곧 서울로 돌아갔다."
)


@pytest.fixture(scope="module")
def nlp():
    return spacy.load("spacy_koref", exclude=["amr"])


def chains(doc):
    return [[mention.text for mention in chain] for chain in doc._.coref_clusters]


def references(doc):
    return (
        [(c.name, c.speaker, c.confidences) for c in doc._.coref_clusters],
        [(str(d.predicate), str(d.antecedent), d.speaker, d.score) for d in doc._.dropped_subjects],
        [(str(q.span), str(q.speaker), q.name, q.score) for q in doc._.quotes],
    )


def test_a_name_a_dropped_subject_and_a_quotation_meet_in_one_chain(nlp):
    doc = nlp(NEWS)
    (chain,), (quote,) = doc._.coref_clusters, doc._.quotes
    assert (chain.name, chain.speaker, chain.main.text) == ("구하람", None, "구하람 장관")
    assert chains(doc) == [["구하람 장관", "저", "구 장관"]]
    assert (quote.span.text, quote.name) == ('"저는 직원들을 믿습니다"', "구하람")
    doc = nlp("차은설은 여수에서 태어났다. 1998년에 화가로 등단했다.")
    (dropped,) = doc._.dropped_subjects
    assert (dropped.predicate.text, dropped.antecedent.text) == ("등단했다", "차은설")
    assert dropped.speaker is None and 0.5 < dropped.score <= 1


def test_an_entity_leads_to_the_chain_of_the_mention_around_it(nlp):
    doc = nlp(NEWS)
    surname = doc.char_span(NEWS.index("구 장관"), NEWS.index("구 장관") + 1)
    assert surname._.coref_cluster is None
    assert surname._.enclosing_cluster.name == "구하람"
    assert doc[-2:]._.enclosing_cluster is None


def test_a_dropped_subject_may_be_the_writer_the_speaker_or_the_hearer(nlp):
    doc = nlp("지난주에 가습기를 샀어요. 정말 만족합니다.")
    assert {(d.antecedent, d.speaker) for d in doc._.dropped_subjects} == {(None, "writer")}
    turns = [("하준", "점심 먹었어?"), ("나래", "응 방금 먹었어")]
    doc = nlp(spacy_koref.make_dialogue(nlp, turns))
    assert [dropped.speaker for dropped in doc._.dropped_subjects] == ["나래", "나래"]


@pytest.mark.parametrize(
    ("text", "together"),
    [
        (
            "오세준과 배수아는 제주로 떠났다. 두 사람은 그곳에서 식당을 열었다.",
            {"오세준과 배수아", "두 사람"},
        ),
        (
            "주식회사 다온테크(이하 '당사')는 정보를 보호합니다. 당사는 이를 판매하지 않습니다.",
            {"주식회사 다온테크", "당사"},
        ),
        ("차은설은 목포에서 자랐다. 그녀는 지금도 그곳을 그린다.", {"목포", "그곳"}),
        ("피고인 문태식은 편의점에 들어갔다. 피고인은 현금을 훔쳤다.", {"피고인 문태식", "피고인"}),
        ("경찰은 송모(41)씨를 붙잡았다. 송씨는 혐의를 부인했다.", {"송모(41)씨", "송씨"}),
    ],
)
def test_what_must_be_linked(nlp, text, together):
    assert any(together <= set(chain) for chain in chains(nlp(text)))


@pytest.mark.parametrize(
    ("text", "apart"),
    [
        ("동생한테 빌려줬어요. 저는 안 씁니다. 동생이 잘 쓰네요.", {"동생", "저"}),
        ("나는 집에 있을게. 너는 학교에 가. 나는 괜찮아. 너는 어때?", {"나", "너"}),
        ("윤 대표가 일어섰다. 곽씨가 따라 나갔다. 윤 대표는 웃었다.", {"윤 대표", "곽씨"}),
        ("탁재민이 왔다. 진 교수는 앉았다. 탁재민은 섰다.", {"탁재민", "진 교수"}),
    ],
)
def test_what_is_never_linked_at_any_threshold(nlp, monkeypatch, text, apart):
    monkeypatch.setattr(nlp.get_pipe("coref"), "threshold", 0.0)
    found = chains(nlp(text))
    assert found and not any(apart <= set(chain) for chain in found)


def test_they_survive_a_docbin_two_processes_and_retokenizing(nlp):
    text = f"{NEWS} 저녁에는 기자들을 만났다."
    doc = nlp(text)
    expected = references(doc)
    assert all(expected)
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    assert references(stored) == expected
    assert [references(each) for each in nlp.pipe([text] * 2, n_process=2)] == [expected] * 2
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc.char_span(text.index("새"), text.index(" 찾았다")))
    assert references(doc) == expected


def test_a_doubtful_pronoun_stays_in_the_resolved_text(nlp):
    doc = nlp("김민준은 부산에서 태어났다. 그는 의사다.")
    assert doc._.resolved_text.endswith("김민준은 의사다.")
    doc.spans["coref_clusters_1"].attrs["confidences"] = [1.0, 0.5]
    assert doc._.resolved_text == doc.text


def test_the_tagger_and_the_resolver_read_a_text_once_and_need_not(nlp):
    finders = [get_shim(nlp.get_pipe(name).model).module.finder for name in ("mentions", "coref")]
    passes = []
    hooks = [finder.register_forward_hook(lambda *_: passes.append(1)) for finder in finders]
    doc = nlp(NEWS)
    assert len(passes) == 1
    expected = references(doc)
    assert references(nlp.get_pipe("coref")(doc)) == expected
    assert len(passes) == 2
    for hook in hooks:
        hook.remove()


def test_another_resolver_leaves_no_stale_references(nlp):
    doc = nlp.create_pipe("koref_rule_coref")(nlp(NEWS))
    assert doc._.quotes == doc._.dropped_subjects == []
    assert doc._.coref_clusters[0].name == "구하람"
