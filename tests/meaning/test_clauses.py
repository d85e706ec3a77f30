import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_koref.annotation import set_clusters
from spacy_koref.annotation.references import (
    DROPPED_KEY,
    Reference,
    clear_references,
    set_names,
    set_references,
)


@pytest.fixture(scope="module")
def parse(bundle):
    """A parse and entities, with no resolver's output."""
    return lambda text: bundle(text, disable=["mentions", "coref", "amr"])


def span(doc, text):
    start = doc.text.index(text)
    return doc.char_span(start, start + len(text), alignment_mode="expand")


def rows(doc):
    return [
        (c.subject and c.subject.name, c.lemma, c.object and c.object.name) for c in doc._.clauses
    ]


def clause(doc, lemma):
    (found,) = [each for each in doc._.clauses if each.lemma == lemma]
    return found


@pytest.mark.parametrize(
    "text, predicate, lemma, is_negated",
    [
        ("그는 이자를 갚지 않았다.", "갚지 않았다", "갚다", True),
        ("그는 밥을 안 먹었다.", "안 먹었다", "먹다", True),
        ("그는 답을 찾지 못했다.", "찾지 못했다", "찾다", True),
        ("그는 책을 읽을 수 없었다.", "읽을 수 없었다", "읽다", True),
        ("그는 책을 읽을수 없었다.", "읽을수 없었다", "읽다", True),
        ("그는 집을 팔 수밖에 없었다.", "팔 수밖에 없었다", "팔다", False),
        ("그는 웃지 않을 수 없었다.", "웃지 않을 수 없었다", "웃다", False),
        ("그는 노래를 듣고 있었다.", "듣고 있었다", "듣다", False),
        ("그는 회사를 인수할 예정이다.", "인수할 예정이다", "인수하다", False),
        ("그는 교도소에서 복역 중이다.", "복역 중이다", "복역하다", False),
        ("그는 의사다.", "의사다", "이다", False),
        ("그는 의사가 아니다.", "아니다", "이다", True),
    ],
)
def test_a_predicate_with_its_auxiliaries_is_one_clause(parse, text, predicate, lemma, is_negated):
    (found,) = parse(text)._.clauses
    assert (found.predicate.text, found.lemma, found.is_negated) == (predicate, lemma, is_negated)
    assert found.subject.name == "그"


@pytest.mark.parametrize(
    "text, is_passive",
    [
        ("회사는 1998년에 설립됐다.", True),
        ("범인이 어제 붙잡혔다.", True),
        ("다리는 돌로 만들어졌다.", True),
        ("그는 의사가 되었다.", False),
        ("날씨가 따뜻해졌다.", False),
        ("그는 집을 판 것으로 전해졌다.", False),
    ],
)
def test_a_passive_is_marked(parse, text, is_passive):
    assert [each.is_passive for each in parse(text)._.clauses] == [is_passive]


@pytest.mark.parametrize(
    "text, moods",
    [
        ("그는 돈을 빌려서 집을 샀다.", "stated stated"),
        ("경찰은 그가 돈을 훔쳤다고 밝혔다.", "quoted stated"),
        ('그는 기자들과 만나 "시장이 바뀌고 있다"고 말했다.', "stated quoted stated"),
        ("그는 집을 판 것으로 알려졌다.", "quoted"),
        ("그가 돈을 갚았니?", "asked"),
        ("나는 그가 돈을 갚았는지 물었다.", "asked stated"),
        ("여기 앉아서 기다리세요.", "ordered ordered"),
        ("그는 동생에게 문을 닫으라고 했다.", "ordered stated"),
        ("비가 오면 경기를 취소한다.", "supposed stated"),
        ("그는 집을 사려고 했다.", "supposed"),
        ("그가 돈을 갚은 것 같다.", "supposed"),
    ],
)
def test_moods(parse, text, moods):
    assert [each.mood for each in parse(text)._.clauses] == moods.split()


@pytest.mark.parametrize(
    "text, lemma, subject, object_",
    [
        ("김민준은 돈을 빌렸지만 이자를 갚지 않았다.", "빌리다", "김민준", "돈"),
        ("김민준은 돈을 빌렸지만 이자를 갚지 않았다.", "갚다", "김민준", "이자"),
        ("밥을 먹은 뒤 김민준은 학교에 갔다.", "먹다", "김민준", "밥"),
        ("김민준은 비가 오자 창문을 닫았다.", "닫다", "김민준", "창문"),
        ("비가 와서 창문을 닫았다.", "닫다", None, "창문"),
        ("경찰은 돈을 훔친 남성을 체포했다.", "훔치다", "남성", "돈"),
        ("김민준은 친구가 쓴 책을 읽었다.", "쓰다", "친구", "책"),
        ("김민준은 친구가 쓴 책을 읽었다.", "읽다", "김민준", "책"),
        ("김민준은 돈을 훔친 혐의를 받는다.", "훔치다", "김민준", "돈"),
        ("한빛전자는 배터리를 만드는 회사다.", "만들다", "한빛전자", "배터리"),
        ("한빛전자는 공장을 짓겠다고 밝혔다.", "짓다", "한빛전자", "공장"),
        ("한빛전자는 공장을 짓겠다고 밝혔다.", "밝히다", "한빛전자", None),
        ("김민준은 동생에게 문을 닫으라고 했다.", "닫다", "동생", "문"),
        ("김민준은 직원들이 일찍 퇴근하게 했다.", "퇴근하다", "직원들", None),
        ("그 책은 내가 읽었다.", "읽다", "나", "그 책"),
        ("국토부(장관 김민준)는 새로운 대책을 발표했다.", "발표하다", "국토부", "새로운 대책"),
        ("박지훈 대표는 회사를 상대로 소송을 냈다.", "내다", "박지훈", "소송"),
        ("김민준과 이서연은 사과와 배를 샀다.", "사다", "김민준과 이서연", "사과와 배"),
    ],
)
def test_who_did_what(parse, text, lemma, subject, object_):
    assert (subject, lemma, object_) in rows(parse(text))


def test_an_argument_is_a_whole_phrase_with_its_particle_apart(parse):
    doc = parse("돈을 훔친 남성은 서울에서 경찰에 의해 체포됐다.")
    stole, arrested = doc._.clauses
    assert (arrested.subject.span.text, arrested.subject.particle) == ("돈을 훔친 남성", "은")
    assert (stole.subject.span.text, stole.subject.particle) == ("남성", None)
    others = [(each.name, each.particle) for each in arrested.others]
    assert others == [("서울", "에서"), ("경찰", "에 의해")]
    assert not arrested.subject.is_dropped


@pytest.mark.parametrize("text", ["그는 좋은 의사다.", "그는 좋은 의사가 되었다."])
def test_a_complement_is_among_the_others(parse, text):
    (found,) = parse(text)._.clauses
    assert (found.subject.name, [each.name for each in found.others]) == ("그", ["좋은 의사"])


@pytest.fixture
def story(parse):
    doc = parse("김민준 대표가 왔다. 그는 웃었다. 돈을 빌려서 집을 샀다.")
    set_clusters(doc, [[span(doc, "김민준 대표"), span(doc, "그")]])
    return doc


def test_a_dropped_subject_is_named_and_shared(story):
    set_names(story, [(span(story, "김민준"), span(story, "김민준 대표"))])
    set_references(
        story, DROPPED_KEY, [Reference(span(story, "샀다"), span(story, "그"), None, 0.9)]
    )
    assert [each.subject.name for each in story._.clauses] == ["김민준"] * 4
    subject = clause(story, "빌리다").subject
    assert (subject.span.text, subject.particle, subject.is_dropped) == ("그", None, True)


def test_a_doubtful_dropped_subject_is_left_out(story):
    set_references(
        story, DROPPED_KEY, [Reference(span(story, "샀다"), span(story, "그"), None, 0.3)]
    )
    assert clause(story, "사다").subject is None


def test_a_doubtful_mention_keeps_its_own_words(story):
    story.spans["coref_clusters_1"].attrs["confidences"] = [0.9, 0.2]
    assert clause(story, "웃다").subject.name == "그"


def test_a_speaker_who_is_never_mentioned_has_no_span(story):
    set_references(story, DROPPED_KEY, [Reference(span(story, "샀다"), None, "고객", 0.9)])
    subject = clause(story, "사다").subject
    assert (subject.span, subject.name, subject.is_dropped) == (None, "고객", True)


def test_chains_alone_give_names_also_after_saving(story):
    clear_references(story)
    (doc,) = DocBin(docs=[story], store_user_data=True).get_docs(spacy.blank("xx").vocab)
    assert [row[0] for row in rows(doc)] == ["김민준", "김민준", None, None]


def test_from_text_to_clauses(bundle):
    doc = bundle("한빛전자는 누리식품을 인수하고 새 공장을 지었다.")
    assert rows(doc) == [("한빛전자", "인수하다", "누리식품"), ("한빛전자", "짓다", "새 공장")]


def test_a_doc_without_a_parse_says_so(korean):
    with pytest.raises(ValueError, match="needs a parse"):
        _ = korean("그는 웃었다.")._.clauses
    assert korean("")._.clauses == []


PIECES = (
    '그는 돈을 빌린 먹고 "간다"고 ( ) ‘ 를 에 대해 상대로 안 수 없다 것이다 중이다 하는것 . , \n'
)


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from(PIECES.split(" ")), st.sampled_from(["", " ", " "]))))
def test_any_text_gives_ordered_clauses_and_named_arguments(parse, pieces):
    found = parse("".join(word + space for word, space in pieces))._.clauses
    assert all(a.predicate.end <= b.predicate.start for a, b in zip(found, found[1:]))
    for each in found:
        assert len(each.predicate) and len(each.lemma) > 1
        assert all(a.name and len(a.span) for a in (each.subject, each.object, *each.others) if a)


def test_in_fact_is_no_subject(parse):
    doc = parse("피고인은 사실은 갚을 뜻이 없으면서 돈을 빌렸다.")
    assert "사실" not in [subject for subject, _, _ in rows(doc)]
    assert clause(doc, "빌리다").subject.name == "피고인"
