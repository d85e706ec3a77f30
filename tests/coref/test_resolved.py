import gc
import re
import unicodedata
import weakref

import pytest
import spacy
from spacy.tokens import Span

import spacy_koref
from spacy_koref.annotation import set_clusters


@pytest.fixture(scope="module")
def nlp():
    return spacy_koref.blank()


def annotated(nlp, marked, entities=()):
    """[1 ...] marks a mention of chain 1. Marks nest."""
    text, opened, chains = "", [], {}
    for piece in re.split(r"(\[\d |\])", marked):
        if re.fullmatch(r"\[\d ", piece):
            opened.append((piece, len(text)))
        elif piece == "]":
            chain, start = opened.pop()
            chains.setdefault(chain, []).append((start, len(text)))
        else:
            text += piece
    doc = nlp(text)
    doc.ents = [
        doc.char_span(text.index(name), text.index(name) + len(name), label)
        for name, label in entities
    ]
    set_clusters(
        doc,
        [[doc.char_span(*m, alignment_mode="expand") for m in chain] for chain in chains.values()],
    )
    return doc


def second_sentence(nlp, noun, sentence, entities=()):
    doc = annotated(nlp, f"[1 {noun}]도 있다.\n{sentence}", entities)
    return doc._.resolved_text.split("\n")[-1]


@pytest.mark.parametrize(
    "noun, sentence, wanted",
    [
        ("이도현", "[1 그]는 웃었다.", "이도현은 웃었다."),
        ("이도현", "[1 그]가 웃었다.", "이도현이 웃었다."),
        ("이도현", "[1 그]의 말이다.", "이도현의 말이다."),
        ("이도현", "[1 그]와의 약속이다.", "이도현과의 약속이다."),
        ("이도현", "[1 그]로서는 몰랐다.", "이도현으로서는 몰랐다."),
        ("이도현", "[1 그]에겐 없다.", "이도현에겐 없다."),
        ("이도현", "[1 그]는커녕 아무도 없다.", "이도현은커녕 아무도 없다."),
        ("이도현", "범인은 [1 그]다.", "범인은 이도현이다."),
        ("이도현", "바로 [1 그]였다.", "바로 이도현이었다."),
        ("한지원", "[1 그녀]라고 했다.", "한지원이라고 했다."),
        ("한지원", "[1 그녀]인 것 같다.", "한지원인 것 같다."),
        ("한지원", "[1 그녈] 봤다.", "한지원을 봤다."),
        ("한지원", "멀리 살던 [1 그녀]를 만났다.", "멀리 살던 한지원을 만났다."),
        ("한지원", "[1 멀리 살던 그녀]를 만났다.", "멀리 살던 한지원을 만났다."),
        ("한지원", "[1 그녀를] 만났다.", "한지원을 만났다."),
        ("이도현", "[1 내]가 갔다.", "이도현이 갔다."),
        ("박수아", "[1 네]가 와라.", "박수아가 와라."),
        ("이도현", "[1 제]가 할게요.", "이도현이 할게요."),
        ("이도현", "[1 난] 싫어.", "이도현은 싫어."),
        ("박수아", "[1 널] 좋아해.", "박수아를 좋아해."),
        ("이도현", "[1 걘] 몰라.", "이도현은 몰라."),
        ("이도현", "[1 내] 책이다.", "이도현의 책이다."),
        ("이도현", "[1 제] 가방이에요.", "이도현의 가방이에요."),
        ("이도현", "[1 내]게 줘.", "이도현에게 줘."),
        ("이도현", "[1 나]야.", "이도현이야."),
        ("이도현", "[1 저]예요.", "이도현이에요."),
        ("이도현", "[1 접니다].", "이도현입니다."),
        ("이도현", "[1 너]랑 간다.", "이도현이랑 간다."),
        ("가방", "[1 그건] 비싸다.", "가방은 비싸다."),
        ("모자", "[1 그게] 좋다.", "모자가 좋다."),
        ("가방", "[1 그걸] 샀다.", "가방을 샀다."),
        ("가방", "[1 그걸]로 했다.", "가방으로 했다."),
        ("모자", "바로 [1 그것]이었다.", "바로 모자였다."),
        ("서울", "[1 그곳]으로 갔다.", "서울로 갔다."),
        ("제주도", "[1 그곳]이에요.", "제주도예요."),
        ("부산", "[1 거기]로 가자.", "부산으로 가자."),
        ("부산", "[1 거기]서 살았다.", "부산에서 살았다."),
        ("부산", "[1 거기] 갔다.", "부산에 갔다."),
        ("부산", "[1 거긴] 멀다.", "부산은 멀다."),
        ("학생들", "[1 그들]은 왔다.", "학생들은 왔다."),
        ("학생들", "[1 그]들은 왔다.", "학생들은 왔다."),
        ("이도현과 박수아", "[1 그들]은 왔다.", "이도현과 박수아는 왔다."),
        ("키 큰 형과 키 작은 누나", "[1 그들]이 왔다.", "키 큰 형과 키 작은 누나가 왔다."),
        ("아폴로 11", "[1 그것]을 보았다.", "아폴로 11을 보았다."),
        ("LG", "[1 그곳]은 크다.", "LG는 크다."),
        ("소설 《바다로 간 사람》", "[1 그건] 길다.", "《바다로 간 사람》은 길다."),
    ],
)
def test_the_particle_follows_the_noun(nlp, noun, sentence, wanted):
    assert second_sentence(nlp, noun, sentence) == wanted


@pytest.mark.parametrize(
    "mention, entities, wanted",
    [
        ("마당에서 졸던 늙은 농부", [], "농부는"),
        ("길을 묻던 한 남자", [], "남자는"),
        ("어제 만난 옆집 아저씨", [], "옆집 아저씨는"),
        ("이도현의 동생", [], "이도현의 동생은"),
        ("나의 동생", [], "동생은"),
        ("부산에서 온 화가 박수아", [], "박수아는"),
        ("부산에서 온 이도현 교수", [], "이도현 교수는"),
        ("이도현(李道賢, 1980년~)", [], "이도현은"),
        ("한국 가수 이도현", [("한국", "LC"), ("이도현", "PS")], "이도현은"),
        ("한국 이도현", [("한국", "LC"), ("이도현", "PS")], "이도현은"),
        ("이도현 한빛 회장", [("이도현", "PS"), ("한빛", "OG")], "이도현 한빛 회장은"),
        ("이도현\n교수", [], "교수는"),
    ],
)
def test_only_the_base_phrase_or_the_name_is_repeated(nlp, mention, entities, wanted):
    assert second_sentence(nlp, mention, "[1 그]는 웃었다.", entities) == f"{wanted} 웃었다."


@pytest.mark.parametrize(
    "marked",
    [
        "",
        "이도현은 웃었다. 그는 갔다.",
        "[1 그]는 웃었다. [1 그]는 갔다.",
        "[1 이도현]은 웃었다. [1 그 사람]은 갔다.",
        "[1 이도현]은 웃었다. [1 그] 영화가 좋았다.",
        "[1 이도현]은 웃었다. [1 그] 자신도 몰랐다.",
        "[1 이도현]은 [1 자기] 집에서 [1 자신]을 돌보았다.",
        "[1 자신]을 믿어라. [1 그]는 갔다.",
        "[1 [1 그]의 가족을 아끼는 이도현]이 왔다.",
        "[1 어제 산 것]이 없다. [1 그건] 비쌌다.",
        "[1 떠난] 두 명이 왔다. [1 그]는 웃었다.",
        "[1 저]는 [1 이도현]입니다.",
        "[1 나] [1 이도현]은 약속한다.",
        "[1 학생들]이 왔다. [1 이도현과 그]는 늦었다.",
    ],
)
def test_what_is_left_alone(nlp, marked):
    doc = annotated(nlp, marked)
    assert doc._.resolved_text == doc.text
    assert doc._.resolved_mentions == []


def test_a_pronoun_inside_another_chains_mention_is_replaced(nlp):
    doc = annotated(nlp, "[1 이도현]이 왔다. [2 [1 그]의 누나]도 왔다. [2 그녀]는 웃었다.")
    assert doc._.resolved_text == "이도현이 왔다. 이도현의 누나도 왔다. 누나는 웃었다."


def test_two_chains_never_replace_one_pronoun_twice(nlp):
    doc = annotated(nlp, "[1 이도현]과 [2 박수아]가 왔다. [2 늦게 온 [1 그]]는 웃었다.")
    assert doc._.resolved_text == "이도현과 박수아가 왔다. 늦게 온 이도현은 웃었다."


def test_a_speakers_name_is_not_put_into_the_text(nlp):
    doc = spacy_koref.make_dialogue(nlp, [("도현", "나는 간다."), ("수아", "너는 가라.")])
    set_clusters(doc, [[doc[t.i : t.i + 1] for t in doc if t.tag_ == "NP"]])
    assert len(doc._.coref_clusters[0]) == 2
    assert doc._.resolved_text == doc.text


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_offsets_select_each_replacement_in_both_texts(nlp, form):
    def written(text):
        return unicodedata.normalize(form, text)

    doc = annotated(nlp, written("[1 이도현]은 [2 부산]에 산다. [1 그]는 [2 거길] 좋아한다."))
    resolved = doc._.resolved_text
    assert resolved == written("이도현은 부산에 산다. 이도현은 부산을 좋아한다.")
    found = [
        (
            each.mention.text,
            each.antecedent.text,
            doc.text[each.start_char : each.end_char],
            resolved[each.resolved_start_char : each.resolved_end_char],
            each.text,
        )
        for each in doc._.resolved_mentions
    ]
    wanted = [
        ("그", "이도현", "그는", "이도현은", "이도현은"),
        ("거길", "부산", "거길", "부산을", "부산을"),
    ]
    assert found == [tuple(map(written, row)) for row in wanted]


def test_other_languages_keep_their_text():
    doc = spacy.blank("en")("Ann left because she was late")
    set_clusters(doc, [[Span(doc, 0, 1), Span(doc, 3, 4)]])
    assert doc._.resolved_text == doc.text


def test_reading_again_computes_nothing(nlp, monkeypatch):
    doc = annotated(nlp, "[1 김민준]은 왔다. [1 그]는 웃었다.")
    first = doc._.resolved_text, doc._.resolved_mentions
    monkeypatch.setattr("spacy_koref.coref.resolved._find_replacements", None)
    assert (doc._.resolved_text, doc._.resolved_mentions) == first
    assert first[0] == "김민준은 왔다. 김민준은 웃었다."


def test_reading_again_follows_edits(nlp):
    doc = annotated(nlp, "[1 김민준]과 박수아가 왔다. [1 그]는 웃었다.")
    chain = doc.spans["coref_clusters_1"]
    assert doc._.resolved_text.endswith("김민준은 웃었다.")
    chain[0] = doc.char_span(5, 8)
    assert doc._.resolved_text.endswith("박수아는 웃었다.")
    chain.attrs["confidences"] = [1.0, 0.1]
    assert doc._.resolved_mentions == []
    chain.attrs = {"note": object()}
    assert doc._.resolved_text.endswith("박수아는 웃었다.")
    del doc.spans["coref_clusters_1"]
    assert doc._.resolved_text == doc.text


def test_what_is_remembered_does_not_keep_the_doc_alive(nlp):
    doc = annotated(nlp, "[1 김민준]은 왔다. [1 그]는 웃었다.")
    assert len(doc._.resolved_mentions) == 1
    alive = weakref.ref(doc)
    del doc
    gc.collect()
    assert alive() is None
