import os
import re
import shutil

import pytest
from spacy.tokens import Span

from spacy_koref import make_dialogue
from spacy_koref.annotation import set_clusters
from spacy_koref.annotation.graphs import Record, set_record
from spacy_koref.annotation.references import DROPPED_KEY, QUOTES_KEY, Reference, set_references

TEXT = "철수는 부산에서 살고 싶다. 그의 누나는 그곳을 좋아한다.\n그녀는 의사다."
GRAPH = (
    '(w / 싶-01 :ARG0 (p / person :name (n / 이름 :op1 "철수"))'
    " :ARG1 (l / 살-01 :ARG0 p :location (c / city :ARG1-of (b / 크-01))))"
)
ARCS = [(3, "NP_SBJ"), (2, "NP_AJT"), (3, "VP"), (3, "ROOT"), (5, "NP_MOD"), (7, "NP_SBJ")]
ARCS += [(7, "NP_OBJ"), (7, "ROOT"), (9, "NP_SBJ"), (9, "ROOT")]
STORY = (
    '김민준 대표는 한빛전자를 세웠다.  어제\t은퇴했다.\n\n그는 "고맙다. 잘 있어라"라고 했다. '
    '이서연도 왔다. 곧 떠났다. "안녕."'
)
PAYLOAD = "</title></style></script>\"'><script>alert(1)</script><img src=x onerror=alert(2)>&lt;"


def find(doc, pattern, label=""):
    return doc.char_span(*re.search(pattern, doc.text).span(), label, alignment_mode="expand")


def parse(doc, arcs):
    eojeols = doc._.eojeols
    for eojeol, (head, label) in zip(eojeols, arcs, strict=True):
        for token in eojeol:
            token.head, token.dep_ = eojeol[0], "case"
        eojeol[0].head, eojeol[0].dep_ = eojeols[head][0], label
    for token in doc:
        if token.is_space:
            token.head, token.dep_ = doc[token.i - 1], "dep"


@pytest.fixture
def doc(korean):
    """Three sentences with every kind of annotation. Only the first has a graph."""
    doc = korean(TEXT)
    parse(doc, ARCS)
    doc.ents = [find(doc, "철수", "PS"), find(doc, "부산", "LC")]
    doc.spans["mentions"] = [find(doc, "철수"), find(doc, "의사")]
    chains = [["철수", "그(?=의)"], ["부산", "그곳"], ["그의 누나", "그녀"]]
    set_clusters(doc, [[find(doc, mention) for mention in chain] for chain in chains])
    words = {"w": "싶", "p": "철수", "n": "철수", "l": "살", "c": "부산"}
    alignments = {variable: re.search(word, TEXT).span() for variable, word in words.items()}
    set_record(next(doc.sents), Record(GRAPH, "parsed", alignments))
    return doc


@pytest.fixture
def story(korean):
    """Dropped subjects and quotations. 이서연 and 한빛전자 are in no chain."""
    doc = korean(STORY)
    doc.user_data["id"] = "story"
    doc.ents = [find(doc, "김민준", "PS"), find(doc, "한빛전자", "OG"), find(doc, "이서연", "PS")]
    name, pronoun = find(doc, "김민준 대표"), find(doc, "그(?=는)")
    set_clusters(doc, [[name, pronoun]])
    subjects = [
        Reference(find(doc, "은퇴했다"), name, score=0.9),
        Reference(find(doc, "떠났다"), find(doc, "이서연"), score=0.3),
    ]
    set_references(doc, DROPPED_KEY, subjects)
    quotes = [Reference(find(doc, '"고.*?"'), pronoun), Reference(find(doc, '"안녕."'))]
    set_references(doc, QUOTES_KEY, quotes)
    return doc


@pytest.fixture
def payload():
    return PAYLOAD


@pytest.fixture
def markup_doc(korean):
    """HTML in every string that reaches the page. Drawings shorten labels, so theirs are short."""
    doc = make_dialogue(korean, [(PAYLOAD, f"<u> {PAYLOAD}")])
    doc.user_data["id"] = PAYLOAD
    parse(doc, [(0, "ROOT")] + [(0, "<u>&lt;")] * (len(doc._.eojeols) - 1))
    doc[0].tag_ = "<u>"
    doc.ents = [Span(doc, 0, 1, PAYLOAD)]
    doc.spans[f"coref_clusters_{PAYLOAD}"] = [doc[:]]
    for key in (DROPPED_KEY, QUOTES_KEY):
        set_references(doc, key, [Reference(doc[1:], speaker=PAYLOAD)])
    graph = '(<u> / <script> :<u> (b / <u>) :value "</svg></pre><u>")'
    set_record(doc[:], Record(graph, "<u>", {"b": (0, 1)}))
    return doc


@pytest.fixture(scope="module")
def browser():
    missing = pytest.fail if os.environ.get("KOREF_REQUIRE_BROWSER") else pytest.skip
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        missing("The browser tests need chromium on PATH.")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("The browser tests need the Python package playwright.")
    off = ["gpu", "quic", "background-networking", "component-update", "sync"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=[f"--disable-{feature}" for feature in off]
        )
        yield browser
        browser.close()
