"""The bundled resolver and the rules, on everyday text."""

import re
from itertools import combinations

import pytest
import spacy

import spacy_koref


@pytest.fixture(scope="module")
def nlp():
    return spacy.load("spacy_koref", exclude=["amr"])


def chains(doc):
    return [[mention.text for mention in chain] for chain in doc._.coref_clusters]


def holds(resolve, line):
    """Mentions marked [1 ...] share a chain exactly when they share a number."""
    text, entity_at = "", {}
    for plain, entity, mention in re.findall(r"([^\[]*)(?:\[(\d) ([^\]]+)\])?", line):
        text += plain + mention
        if entity:
            entity_at[len(text)] = entity
    found = [{m.end_char for m in chain} for chain in resolve(text)._.coref_clusters]
    return all(
        any({a, b} <= chain for chain in found) == (entity_at[a] == entity_at[b])
        for a, b in combinations(entity_at, 2)
    )


@pytest.mark.parametrize("factory", ["koref_coref", "koref_rule_coref"])
def test_everyday_references(nlp, repository, factory):
    resolver = nlp.get_pipe("coref") if factory == "koref_coref" else nlp.create_pipe(factory)
    lines = (repository / "assets/everyday.txt").read_text(encoding="utf8").splitlines()
    failed = [
        line for line in lines if not holds(lambda t: resolver(nlp(t, disable=["coref"])), line)
    ]
    assert len(failed) <= len(lines) // 10, failed


def test_a_person_in_the_first_and_the_last_chapter_is_one_chain(nlp):
    filler = "박서연은 강을 바라보았다. 최도현이 그녀에게 다가왔다.\n" * 300
    doc = nlp(f"김민준은 마을을 떠났다.\n{filler}김민준이 마침내 돌아왔다.")
    assert ["김민준", "김민준"] in chains(doc)


@pytest.mark.parametrize("speakers", [("민수", "지영"), ("PERSON", "<b> 🙂"), ("1", "2")])
def test_first_and_second_person_follow_the_speakers(nlp, speakers):
    texts = [
        "나는 내일 떠나. 너는 어떻게 할 거야?",
        "저는 남을게요. 당신이 먼저 가세요.",
        "그럼 내가 너를 기다릴게.",
    ]
    doc = nlp(spacy_koref.make_dialogue(nlp, zip(speakers * 2, texts)))
    assert chains(doc) == [["나", "당신", "내"], ["너", "저", "너"]]


def test_a_speaker_is_linked_to_their_name_and_we_is_kept_apart(nlp):
    turns = [
        ("김지영", "나는 우리 팀이 좋아. 우리가 이길 거야."),
        ("민수", "김지영은 늘 자신만만해."),
    ]
    assert chains(nlp(spacy_koref.make_dialogue(nlp, turns))) == [
        ["나", "김지영"],
        ["우리 팀", "우리"],
    ]


def test_english_pronouns_follow_the_speakers(nlp):
    turns = [("Ann", "I saw you"), ("Bob", "you saw me")]
    doc = nlp(spacy_koref.make_dialogue(nlp, turns))
    assert [[m.start for m in c] for c in doc._.coref_clusters] == [[0, 4], [2, 6]]


@pytest.mark.parametrize("turn", ["안녕", ("", "안녕"), ("민수", None), ("민수", "안녕", "잘 가")])
def test_a_bad_turn_is_named(nlp, turn):
    with pytest.raises(ValueError, match="Turn 2"):
        spacy_koref.make_dialogue(nlp, [("지영", "안녕"), turn])


def test_the_threshold_drops_links_that_score_below_it(nlp, monkeypatch):
    text = "정민수는 강도윤을 만났다. 그는 웃었다."
    (chain,) = nlp(text)._.coref_clusters
    assert 0.3 <= chain.scores[1] < 0.99
    monkeypatch.setattr(nlp.get_pipe("coref"), "threshold", chain.scores[1] + 0.01)
    assert chains(nlp(text)) == []


def test_a_users_own_mentions(nlp, monkeypatch):
    resolver = nlp.get_pipe("coref")
    for setting, value in {"candidates": ["mentions"], "mentions_key": "mine"}.items():
        monkeypatch.setattr(resolver, setting, value)
    doc = nlp.make_doc("젊은 박서연은 부산에 산다. 그녀는 그곳이 좋다.")
    doc.spans["mine"] = [doc.char_span(0, 6), doc.char_span(16, 18)]
    assert chains(nlp(doc)) == [["젊은 박서연", "그녀"]]


def test_two_full_names_are_never_one_chain(nlp, monkeypatch):
    monkeypatch.setattr(nlp.get_pipe("coref"), "threshold", 0.0)
    doc = nlp("김민준 교수가 왔다. 김 교수는 웃었다. 김도현 교수도 왔다. 그는 앉았다.")
    assert not any({"김민준 교수", "김도현 교수"} <= set(chain) for chain in chains(doc))


@pytest.mark.parametrize("setting", [{"threshold": 2}, {"candidates": []}])
def test_a_bad_setting_is_named(korean, setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        korean.create_pipe("koref_coref", config=setting)
