import pytest
from spacy.tokens import Doc, Span

import spacy_koref
import spacy_koref.mentions.rules  # noqa: F401
import spacy_koref.mentions.scoring  # noqa: F401
from spacy_koref.annotation import get_spans
from spacy_koref.korean.tokens.tags import part_of_speech


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy_koref.blank()
    nlp.add_pipe("koref_rule_mentions")
    return nlp


def mentions(nlp, parse, entities=()):
    """A token is form/tag/head/label. Tokens of one eojeol are joined by +."""
    rows = [
        (*token.split("/"), token == word.split("+")[-1])
        for word in parse.split()
        for token in word.split("+")
    ]
    words, tags, heads, deps, spaces = map(list, zip(*rows))
    doc = Doc(nlp.vocab, words, spaces, tags=tags, heads=list(map(int, heads)), deps=deps)
    for token in doc:
        token.pos = part_of_speech(token.tag_)
    doc.ents = [Span(doc, start, end, "OG") for start, end in entities]
    return [span.text for span in nlp(doc).spans["mentions"]]


def test_each_head_gives_its_longest_phrase_without_particles(nlp):
    parse = """꼬리/NNG/2/NP_SBJ+가/JKS/0/case 짧/VA/4/VP_MOD+은/ETM/2/affix
    고양이/NNG/7/NP_SBJ+들/XSN/4/affix+이/JKS/4/case 잔다/VV/7/ROOT"""
    assert mentions(nlp, parse) == ["꼬리가 짧은 고양이들", "꼬리"]


def test_a_predicate_noun_leaves_out_its_subject(nlp):
    parse = "그/NP/3/NP_SBJ+는/JX/0/case 새/MM/3/DP 의사/NNG/3/ROOT+다/VCP/3/aux"
    assert mentions(nlp, parse) == ["그", "새 의사"]


def test_the_stem_of_a_verb_is_no_mention(nlp):
    parse = "수학/NNG/2/NP_OBJ+을/JKO/0/case 공부/NNG/2/ROOT+한다/XSV/2/aux"
    assert mentions(nlp, parse) == ["수학"]


def test_an_entity_that_is_not_yet_listed_is_added(nlp):
    parse = "작은/VA/1/VP_MOD 한빛/NNP/3/NP_SBJ+이/JKS/1/case 이겼다/VV/3/ROOT"
    assert mentions(nlp, parse, [(1, 2)]) == ["작은 한빛", "한빛"]


def test_no_edge_cuts_an_entity(nlp):
    # The parse wrongly takes 한빛 from 은행, so one phrase ends and one starts inside the name.
    parse = (
        "옛/MM/1/DP 한빛/NNP/5/NP_AJT 은행/NNG/3/NP 직원/NNG/5/NP_SBJ+이/JKS/3/case 왔다/VV/5/ROOT"
    )
    assert mentions(nlp, parse, [(1, 3)]) == ["옛 한빛 은행", "한빛 은행 직원", "한빛 은행"]


def test_an_unclosed_quote_is_left_out(nlp):
    parse = "“/SSO/1/punct+비/NNG/3/NP_SBJ+가/JKS/1/case 온다/VV/3/ROOT+”/SSC/3/punct"
    assert mentions(nlp, parse) == ["비"]


def test_an_empty_doc_has_no_mentions(nlp):
    assert list(nlp(Doc(nlp.vocab)).spans["mentions"]) == []


def test_without_a_parse_it_says_so(nlp):
    with pytest.warns(UserWarning, match="needs .* a parse"):
        doc = nlp(Doc(nlp.vocab, ["비"], tags=["NNG"]))
    with pytest.raises(ValueError, match="needs .* a parse"):
        get_spans(doc, "mentions")
