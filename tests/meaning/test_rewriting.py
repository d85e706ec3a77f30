import re
import unicodedata
from functools import partial

import pytest
from spacy.tokens import Span

import spacy_koref
from spacy_koref import rewrite
from spacy_koref.annotation import cluster_keys, set_clusters, set_speakers
from spacy_koref.annotation.references import (
    CONFIDENCES,
    DROPPED_KEY,
    QUOTES_KEY,
    SPEAKER,
    Reference,
    set_names,
    set_references,
)

MARK = re.compile(r"([\[{]\d |[\]}]|\*)")


def annotate(nlp, marked, score=0.9, label="PS"):
    """[1 ...] is a mention of entity 1, *...* the name in it, and {1 ...} a predicate of it."""
    text, opened, found, name = "", [], [], None
    for piece in MARK.split(marked):
        if piece == "*":
            name = (len(text),) if name is None else (*name, len(text))
        elif piece in ("]", "}"):
            mark, start = opened.pop()
            found.append((piece, mark[1], (start, len(text)), name))
            name = None
        elif MARK.fullmatch(piece):
            opened.append((piece, len(text)))
        else:
            text += piece
    doc = nlp(text)
    span = partial(doc.char_span, alignment_mode="expand")
    chains = {}
    for kind, entity, extent, _ in found:
        if kind == "]":
            chains.setdefault(entity, []).append(span(*extent))
    names = [(span(*name), span(*extent)) for _, _, extent, name in found if name]
    doc.ents = [Span(doc, name.start, name.end, label) for name, _ in names]
    set_names(doc, names)
    set_clusters(doc, [chain for chain in chains.values() if len(chain) > 1])
    for key in cluster_keys(doc):
        doc.spans[key].attrs[CONFIDENCES] = [1.0] + [score] * (len(doc.spans[key]) - 1)
    dropped = [
        (span(*extent), chains[entity][0]) for kind, entity, extent, _ in found if kind == "}"
    ]
    set_references(doc, DROPPED_KEY, [Reference(*pair, None, score) for pair in dropped])
    return doc


def after(nlp, noun, sentence, label="PS", **options):
    doc = annotate(nlp, f"[1 {noun}]도 왔다.\n{sentence}", label=label)
    return rewrite(doc, **options).text.partition("\n")[2]


@pytest.mark.parametrize(
    ("noun", "sentence", "wanted"),
    [
        ("*김민준*", "[1 그]는 웃었다.", "김민준은 웃었다."),
        ("*김민준* 한빛전자 대표", "[1 그]를 만났다.", "김민준 대표를 만났다."),
        ("*김민준* 전 한빛전자 회장", "[1 그]가 웃었다.", "김민준 전 회장이 웃었다."),
        ("배우 *윤미래*(32)씨", "[1 그녀]는 웃었다.", "윤미래 씨는 웃었다."),
        ("회사원 박모(32)씨", "[1 그]는 웃었다.", "박모 씨는 웃었다."),
        ("회사원 박모(32)씨", "[1 박씨]는 웃었다.", "박모 씨는 웃었다."),
        ("*▲김민준*", "[1 그]는 웃었다.", "김민준은 웃었다."),
        ("*김* 대표", "[1 그]는 웃었다.", "김 대표는 웃었다."),
        ("*김민준* 대표", "[1 김 대표]는 웃었다.", "김민준 대표는 웃었다."),
        ("*강도현*", "[1 도현]은 웃었다.", "강도현은 웃었다."),
        ("*에리히 젤리히만 프롬*", "[1 에리히 프롬]은 썼다.", "에리히 젤리히만 프롬은 썼다."),
        ("*김민준* 감독", "[1 감독]이 웃었다.", "김민준 감독이 웃었다."),
        ("피고인 *제민규*", "[1 피고인]은 떠났다.", "피고인 제민규는 떠났다."),
        ("김민수와 *이영희*", "[1 그들]은 웃었다.", "김민수와 이영희는 웃었다."),
        ("*김민준*", "[1 그]는 [1 그]의 집에 갔다.", "김민준은 그의 집에 갔다."),
        ("*김민준*", '[1 그]는 "[1 저]는 갑니다"라고 했다.', '김민준은 "저는 갑니다"라고 했다.'),
        ("*김민준*", "2010년에 {1 데뷔했다}.", "김민준은 2010년에 데뷔했다."),
        ("*이서아*", "그러나 이자를 {1 갚지} 않았다.", "그러나 이서아는 이자를 갚지 않았다."),
        ("*이서아*", "○ 이에 따라, 돈을 {1 갚았다}.", "○ 이에 따라, 이서아는 돈을 갚았다."),
        ("*이서아*", '이어 "좋다"고 {1 말했다}.', '이어 이서아는 "좋다"고 말했다.'),
        ("*김민준*", "문을 {1 열자} 개가 짖었다.", "김민준이 문을 열자 개가 짖었다."),
        ("*김민준*", "올해는 책을 {1 썼다}.", "김민준은 올해는 책을 썼다."),
        ("*김민준*", "[1 자신]의 책을 {1 팔았다}.", "김민준은 자신의 책을 팔았다."),
        ("경찰", "범인을 {1 잡았다}.", "경찰은 범인을 잡았다."),
    ],
)
def test_a_person_is_named(korean, noun, sentence, wanted):
    assert after(korean, noun, sentence) == wanted


@pytest.mark.parametrize(
    ("noun", "sentence", "wanted"),
    [
        ("*누리식품*", "[1 이 회사]는 김치를 판다.", "누리식품은 김치를 판다."),
        ("*누리식품*", "[1 당사]가 책임진다.", "누리식품이 책임진다."),
        ("*누리식품*", "[1 이 회사](본사 수원)는 크다.", "누리식품(본사 수원)은 크다."),
        ("*누리식품*", "친구의 [1 회사]는 크다.", "친구의 회사 누리식품은 크다."),
        ("*국토교통부*", "[1 국토부]는 밝혔다.", "국토교통부는 밝혔다."),
        ("영화 ‘*물의 이름*’", "[1 이 작품]을 봤다.", "‘물의 이름’을 봤다."),
    ],
)
def test_a_thing_is_named(korean, noun, sentence, wanted):
    assert after(korean, noun, sentence, label="OG") == wanted


@pytest.mark.parametrize(
    "marked",
    [
        "[1 *김민준*]이 왔다. [1 김민준]은 [1 그]의 집에 갔다.",
        "[1 *김민준*]이 왔다. [1 저]는 기쁩니다.",
        '[1 *김민준*]이 왔다. 누가 "[1 그]는 간다"고 했다.',
        '[1 *김민준*]이 왔다. 누가 "집에 {1 간다}"고 했다.',
        "[1 *김민준*]이 왔다. 상([1 그]의 것)을 닦았다.",
        "[1 *김민준*]이 왔다. 상금은 모두 {1 기부했다}.",
        "[1 *김민준*]이 왔다. 빨리 {1 보내} 주세요.",
        "[1 *김민준*]이 왔다. [1 그들]은 갔다.",
        "[1 *김민준*]이 왔다. [1 이 회사]는 크다.",
        "[1 *강도현*]이 왔다. [1 도현]아, 밥 먹어.",
        "[1 *김* 대표]가 왔다. [1 김 대표]는 갔다.",
        "5연패 {1 끊었다}\n[1 *김민준*]이 이겼다.",
        "[1 *김민준*]이 왔다.\n신제품 {1 출시}",
        "[1 *누리식품*]이 있다. 을(이하 ‘[1 당사]’)과 계약한다.",
        "[1 이 사람]이 왔다. 밥을 {1 먹었다}.",
    ],
)
def test_what_stays(korean, marked):
    doc = annotate(korean, marked)
    result = rewrite(doc)
    assert (result.text, result.changes) == (doc.text, [])
    assert result.sentences == [sentence.text for sentence in doc.sents]


STORY = "[1 *김민준* 대표]가 왔다. [1 그]는 웃었다.\n[1 김 대표]는 앉았다.  또 차를 {1 마셨다}."


def test_offsets_sentences_and_fields(korean):
    doc = annotate(korean, STORY)
    result = rewrite(doc)
    assert [sentence.strip() for sentence in result.sentences] == [
        "김민준 대표가 왔다.",
        "김민준 대표는 웃었다.",
        "김민준 대표는 앉았다.",
        "또 김민준 대표는 차를 마셨다.",
    ]
    assert [(c.kind, c.mention and c.mention.text, c.score) for c in result.changes] == [
        ("pronoun", "그", 0.9),
        ("short_form", "김 대표", 0.9),
        ("subject", None, 0.9),
    ]
    text = doc.text
    for change in reversed(result.changes):
        assert change.antecedent.text == "김민준 대표"
        assert result.text[change.resolved_start_char : change.resolved_end_char] == change.text
        text = text[: change.start_char] + change.text + text[change.end_char :]
    assert text == result.text


def test_kinds_and_brackets(korean):
    doc = annotate(korean, STORY)
    assert [change.kind for change in rewrite(doc, kinds=["subject"]).changes] == ["subject"]
    assert rewrite(doc, brackets=True).text == (
        "김민준 대표가 왔다. 그(김민준 대표)는 웃었다.\n"
        "김 대표(김민준)는 앉았다.  또 (김민준 대표는) 차를 마셨다."
    )


def test_the_score_counts_the_main_mention_too(korean):
    doc = annotate(korean, "[1 *김민준*]이 왔다. [1 그]는 웃었다.")
    doc.spans["coref_clusters_1"].attrs[CONFIDENCES] = [0.6, 0.7]
    assert rewrite(doc).changes == []
    assert [change.score for change in rewrite(doc, min_confidence=0.4).changes] == [0.42]


def test_a_plain_noun_must_be_surer_than_a_name(korean):
    named, plain = (
        rewrite(annotate(korean, f"[1 {noun}]이 왔다. 밥을 {{1 먹었다}}.", score=0.7))
        for noun in ("*김민준*", "남편")
    )
    assert (len(named.changes), len(plain.changes)) == (1, 0)


def test_quotations_on_request(korean):
    sentence = '[1 그]는 "[1 저]는 갑니다"라고 했다. 누가 "[1 그]가 왔다"고 했다.'
    assert after(korean, "*김민준*", sentence, quotations=True) == (
        '김민준은 "저는 갑니다"라고 했다. 누가 "김민준이 왔다"고 했다.'
    )


def test_a_quotations_speaker_is_the_subject_of_its_verb(korean):
    doc = annotate(korean, '[1 *김민준*]이 왔다. 이어 "[1 제]가 한다"고 말했다.')
    quotation = doc.char_span(doc.text.index('"'), doc.text.rindex('"') + 1)
    set_references(doc, QUOTES_KEY, [Reference(quotation, doc[0:1], None, 0.8)])
    assert rewrite(doc).sentences[1] == '이어 김민준은 "제가 한다"고 말했다.'


def test_speakers_on_request(korean):
    doc = annotate(korean, "나는 떠나. [1 너]는?\n[1 저]는 남아요. 표를 {1 팔았어요}.")
    cut = doc.text.index("\n")
    set_speakers(doc, [(0, cut, "민수"), (cut + 1, len(doc.text), "지영")])
    doc.spans["coref_clusters_1"].attrs[SPEAKER] = "지영"
    assert rewrite(doc).text == doc.text
    result = rewrite(doc, speakers=True)
    assert result.text == "민수는 떠나. 지영은?\n지영은 남아요. 지영은 표를 팔았어요."
    assert [change.speaker for change in result.changes] == ["민수", "지영", "지영", "지영"]


def test_the_writer_has_no_name(korean):
    doc = korean("어제 표를 샀다.")
    set_references(doc, DROPPED_KEY, [Reference(doc[3:5], None, "writer", 1.0)])
    assert rewrite(doc, speakers=True).changes == []


def test_chains_alone_are_enough(korean):
    """As an earlier pipeline writes them: with no names, confidences or dropped subjects."""
    doc = korean("김민준은 왔다. 그는 웃었다.")
    set_clusters(doc, [[doc.char_span(0, 3), doc.char_span(9, 10)]])
    result = rewrite(doc)
    assert result.text == "김민준은 왔다. 김민준은 웃었다."
    assert result.changes[0].score is None


def test_decomposed_text_stays_decomposed(korean):
    result = rewrite(annotate(korean, unicodedata.normalize("NFD", STORY)))
    assert result.text == unicodedata.normalize("NFD", rewrite(annotate(korean, STORY)).text)


@pytest.mark.parametrize("text", ["", " \n", "그"])
def test_a_doc_with_nothing_to_change(korean, text):
    assert rewrite(korean(text), speakers=True).text == text


@pytest.mark.parametrize(
    "options", [{"kinds": "pronoun"}, {"kinds": ["pronouns"]}, {"min_confidence": 50}]
)
def test_a_bad_option_is_named(korean, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        rewrite(korean("간다."), **options)


def test_text_is_not_a_doc():
    with pytest.raises(TypeError, match="takes a Doc"):
        rewrite("간다.")


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("박서연은 서울에 산다. 그녀는 화가다.", "박서연은 화가다."),
        ("누리식품은 2001년에 문을 열었다. 이 회사는 김치를 판다.", "누리식품은 김치를 판다."),
    ],
)
def test_from_raw_text(bundle, text, wanted):
    assert spacy_koref.rewrite(bundle(text)).sentences[1] == wanted


def test_a_place_in_a_longer_name_is_no_short_form_of_it(korean):
    doc = annotate(korean, "[1 *한빛군 솔내면*]이 잠겼다. [1 한빛군]은 사과했다.", label="LC")
    county = doc._.coref_clusters[0][1]
    doc.ents = [*doc.ents, Span(doc, county.start, county.end, "LC")]
    assert rewrite(doc).text == doc.text


def test_such_a_person_is_not_named(korean):
    assert after(korean, "*김민준* 선생님", "[1 이런 분]이 필요하다.") == "이런 분이 필요하다."


@pytest.mark.parametrize(
    ("noun", "sentence", "wanted"),
    [
        ("*솔빛아파트*", "[1 거기] 잠깐 들르세요.", "거기 잠깐 들르세요."),
        ("*솔빛아파트*", "[1 거기]에 들르세요.", "솔빛아파트에 들르세요."),
        ("*한빛자동차*", "[1 한빛차]라는 이름이 붙었다.", "한빛차라는 이름이 붙었다."),
        ("*㈜누리셀*", "(주) [1 누리셀]은 웃었다.", "(주) 누리셀은 웃었다."),
        ("*한빛전자*", "또는 공장을 {1 팔았다}.", "또는 한빛전자는 공장을 팔았다."),
    ],
)
def test_a_name_goes_only_where_it_is_grammatical(korean, noun, sentence, wanted):
    assert after(korean, noun, sentence, label="OG") == wanted
