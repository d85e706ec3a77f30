import unicodedata
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from spacy_koref import make_dialogue
from spacy_koref.annotation import set_clusters
from spacy_koref.annotation.graphs import Record, clear_records, set_record
from spacy_koref.annotation.references import (
    DROPPED_KEY,
    QUOTES_KEY,
    SPEAKER,
    WRITER,
    Reference,
    set_references,
)
from spacy_koref.display import render, view
from spacy_koref.display.graphs import MOST_NODES


class Reader(HTMLParser):
    """Reads HTML as a tree, and fails where tags do not nest."""

    def __init__(self):
        super().__init__()
        self.builder, self.open = TreeBuilder(), []

    def handle_starttag(self, tag, attributes):
        self.builder.start(tag, dict(attributes))
        self.open.append(tag)
        if tag in ("meta", "input"):
            self.handle_endtag(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag
        self.builder.end(tag)

    def handle_data(self, data):
        self.builder.data(data)


def read(html):
    reader = Reader()
    reader.feed(html)
    assert not reader.open
    return reader.builder.close()


def select(root, name):
    return [element for element in root.iter() if name in element.get("class", "").split()]


def text(element):
    return "".join(element.itertext())


def texts(root, name):
    return [text(element) for element in select(root, name)]


def labelled(root, name):
    return [(text(element), element.get("data-label")) for element in select(root, name)]


def lists(root):
    """The entries under each heading."""
    found = {}
    for element in root.iter():
        if element.tag == "h3":
            entries = found[text(element)] = []
        elif element.tag == "li":
            entries.append(" ".join(text(element).split()))
    return found


def attributed(root, kind):
    return [
        (text(e).strip(), e[0].get("data-label"), e[0].get("title")) for e in select(root, kind)
    ]


def test_marks_show_chains_entities_and_other_mentions(doc):
    page = read(render(doc))
    assert "".join(texts(page, "text")) == doc.text
    assert len(select(page, "sentence")) == 3
    assert labelled(page, "entity") == [("철수", "PS"), ("부산", "LC")]
    assert texts(page, "mention") == ["의사"]
    assert texts(page, "chain") == ["철수", "부산", "그의 누나", "그", "그곳", "그녀"]
    assert [label for _, label in labelled(page, "chain")] == list("123123")
    assert texts(select(page, "chain")[2], "chain") == ["그의 누나", "그"]
    assert [text(item) for item in page.iter("li")][:2] == ["1 철수 ×2", "2 부산 ×2"]


def test_dropped_subjects_and_quotations_say_who(story):
    page = read(render(story))
    assert "".join(texts(page, "text")) == story.text
    assert attributed(page, "subject") == [
        ("은퇴했다", "김민준", "Dropped subject: 김민준 (90%)"),
        ("떠났다", "이서연?", "Dropped subject: 이서연 (30%)"),
    ]
    *said, unknown = attributed(page, "quote")
    assert " ".join(words for words, *_ in said) == '"고맙다. 잘 있어라"'
    assert {tuple(who) for _, *who in said} == {("김민준", "Said by: 김민준")}
    assert unknown == ('"안녕."', "?", "Said by: not known")


def test_speakers_and_the_writer_go_by_their_labels(korean):
    chat = make_dialogue(korean, [("민준", "나 왔어."), ("서연", "늦었네. 기다렸어.")])
    me, (_, _, late, waited) = chat[:1], chat._.eojeols
    set_clusters(chat, [[me]])
    chat.spans["coref_clusters_1"].attrs[SPEAKER] = "민준"
    subjects = [Reference(late, me, "민준"), Reference(waited, None, "서연")]
    set_references(chat, DROPPED_KEY, subjects)
    diary = korean("잤다.")
    set_references(diary, DROPPED_KEY, [Reference(diary[:], None, WRITER)])
    page = read(render([chat, diary]))
    assert [who for _, who, _ in attributed(page, "subject")] == ["민준", "서연", "writer"]
    assert [lists(aside) for aside in page.iter("aside")] == [
        {"People": ["1 민준 ×1 +1", "서연 +1"]},
        {"People": ["writer +1"]},
    ]
    assert list(lists(page.find("body/nav"))) == ["Documents"]


def test_a_document_lists_its_people_and_organisations_with_or_without_chains(story, doc):
    assert lists(read(render(story))) == {
        "People": ["1 김민준 ×2 +2", "이서연 ×1 +1"],
        "Organisations": ["한빛전자 ×1"],
    }
    assert read(render(story)).find(".//li/button").get("title") == (
        "김민준 = 김민준 대표: 2 mentions, 2 dropped subjects or quotations"
    )
    assert lists(read(render(doc)))["Other chains"] == ["2 부산 ×2", "3 그의 누나 ×2"]
    set_clusters(doc, [])
    assert lists(read(render(doc))) == {"People": ["철수 ×1"]}


def test_contents_list_documents_and_then_names_by_how_many_have_them(story, doc):
    page = read(render([story, doc, doc]))
    contents = lists(page.find("body/nav"))
    assert [entry.split()[:3] for entry in contents.pop("Documents")] == [
        ["story", "김민준", "대표는"],
        ["Document", "2", "철수는"],
        ["Document", "3", "철수는"],
    ]
    assert contents == {
        "People": ["철수 2 docs", "김민준 1 doc", "이서연 1 doc"],
        "Organisations": ["한빛전자 1 doc"],
    }
    assert [text(e) for e in select(page, "legend")[0]] == [
        "LC place",
        "OG organisation",
        "PS person",
    ]
    assert read(render(doc)).find("body/nav") is None


def test_drawings_start_closed_unless_they_push_no_text_away(doc):
    def opened(docs):
        return ["open" in each.attrib for each in select(read(render(docs)), "drawings")]

    short = doc[: next(doc.sents).end].as_doc()
    assert (opened(doc), opened(short), opened([short] * 2)) == ([False] * 3, [True], [False] * 2)


def test_a_long_word_widens_only_its_own_place():
    def width(first):
        words = [first] + ["가나다"] * 38
        doc = Doc(Vocab(), words=words, heads=[38] * 39, deps=["NP_SBJ"] * 38 + ["ROOT"])
        return int(select(read(render(doc)), "parse")[0].find("div/svg").get("width"))

    assert width("가나다") < width("가나다" * 10) < width("가나다") + 100 < 2500


def test_arcs_link_eojeols_and_point_at_the_dependent(doc):
    figure = select(read(render(doc)), "parse")[0]
    words = {
        float(word.get("transform").split("(")[1].split()[0]): word.find("text").text
        for word in select(figure, "word")
    }
    assert list(words.values()) == ["철수는", "부산에서", "살고", "싶다."]

    def word_at(point):
        return words[min(words, key=lambda x: abs(x - float(point.split(",")[0])))]

    arcs = []
    for arc in select(figure, "arc"):
        head, *_, tip = arc.find("polyline").get("points").split()
        arcs.append((word_at(tip), text(arc), word_at(head)))
    assert arcs == [
        ("철수는", "NP_SBJ", "싶다."),
        ("부산에서", "NP_AJT", "살고"),
        ("살고", "VP", "싶다."),
    ]


def test_each_role_is_an_arrow_between_its_nodes(doc):
    (figure,) = select(read(render(doc)), "amr")
    boxes = {}
    for node in select(figure, "node"):
        x, y = map(int, node.get("transform").removeprefix("translate(")[:-1].split())
        width, height = (int(node.find("rect").get(side)) for side in ("width", "height"))
        boxes[node.find("text").text] = (x, y + height / 2, width / 2 + 2, height / 2 + 2)

    def node_at(point):
        x, y = map(int, point.split(","))
        (name,) = [n for n, (a, b, w, h) in boxes.items() if abs(x - a) <= w and abs(y - b) <= h]
        return name

    lines = [line.get("points").split() for line in figure.iter("polyline")]
    roles = texts(figure, "role")
    assert {(node_at(p[0]), role, node_at(p[-1])) for p, role in zip(lines, roles)} == {
        ("싶-01", ":ARG0", "person"),
        ("싶-01", ":ARG1", "살-01"),
        ("person", ":name", "이름"),
        ("살-01", ":ARG0", "person"),
        ("살-01", ":location", "city"),
        ("city", ":ARG1-of", "크-01"),
    }
    for line, role in zip(lines, select(figure, "role")):
        place = complex(int(role.get("x")), int(role.get("y")))
        assert min(abs(place - complex(*map(int, point.split(",")))) for point in line) < 20
    assert texts(figure, "constant") == [':op1 "철수"']
    assert select(figure, "top")[0].find("text").text == "싶-01"


@pytest.mark.parametrize(
    ("graph", "nodes", "edges"),
    [
        ("(a / amr-empty)", 1, 0),
        ("(a / b :ARG0 a)", 1, 1),
        ("(a / b :ARG0 (c / d :ARG0 a) :ARG1 c)", 2, 3),
        ("(a :ARG0 (c / d~e.1))", 2, 1),
    ],
)
def test_loops_cycles_and_lone_nodes_are_drawn(korean, graph, nodes, edges):
    doc = korean("비가 왔다. 길이 젖었다.")
    set_record(doc[:], Record(graph))
    first, last = select(read(render(doc)), "sentence")
    assert not select(first, "amr")
    assert (len(select(last, "node")), len(select(last, "role"))) == (nodes, edges)


def test_a_huge_graph_is_shown_as_text(korean):
    doc = korean("많다.")
    branches = " ".join(f":op{n} (x{n} / thing)" for n in range(MOST_NODES))
    set_record(doc[:], Record(f"(a / and {branches})", "windowed"))
    (figure,) = select(read(render(doc)), "amr")
    assert not select(figure, "node")
    assert "AMR (windowed)" in text(figure) and "too large" in text(figure)
    assert text(figure).count("thing") == MOST_NODES


def test_only_the_annotation_that_is_there_is_shown(doc, korean):
    def parts(doc):
        page = read(render(doc))
        names = {name for name in ("chain", "entity", "parse", "amr") if select(page, name)}
        return names, len(list(page.iter("input"))), len(list(page.iter("details")))

    assert parts(doc) == ({"chain", "entity", "parse", "amr"}, 3, 4)
    clear_records(doc)
    set_clusters(doc, [])
    assert parts(doc) == ({"entity", "parse"}, 2, 3)
    assert parts(korean(doc.text)) == (set(), 0, 0)


def test_a_doc_of_another_language_needs_no_sentences():
    doc = spacy.blank("en")("Ann left. She ran.")
    set_clusters(doc, [[doc[0:1], doc[3:4], doc[3:4], doc[2:2]], [doc[1:1]]])
    page = read(render(doc))
    assert [(text(p), p.get("lang")) for p in select(page, "text")] == [(doc.text, "en")]
    assert [text(item) for item in page.iter("li")] == ["1 Ann ×2"]


@pytest.mark.parametrize("blank", ["", " \n\n "])
def test_a_doc_with_no_text_says_so(korean, blank):
    doc = korean(blank)
    for token in doc:
        token.dep_ = "dep"
    set_record(doc[:], Record("(a1 / amr-empty)", "fallback"))
    assert texts(read(render(doc)), "empty") == ["This document has no text."]


def test_documents_are_headed_by_id_or_number_and_share_no_ids(doc):
    named = doc.copy()
    named.user_data["id"] = 0
    page = read(render(iter([named, doc]), title="뉴스"))
    assert text(page.find("head/title")) == text(next(page.iter("h1"))) == "뉴스"
    assert [text(heading) for heading in page.iter("h2")] == ["0", "Document 2"]
    ids = [element.get("id") for element in page.iter() if element.get("id")]
    assert len(ids) == len(set(ids))
    assert {link.get("href") for link in page.iter("a")} == {f"#{i}" for i in ids} - {"#arrow"}
    assert "There are no documents." in render([])


def test_each_sentence_of_a_turn_names_its_speaker(korean):
    doc = make_dialogue(korean, [("민준", "왔어? 늦었네."), ("서연", "미안해.")])
    turns = [(words.strip(), name) for words, name in labelled(read(render(doc)), "turn")]
    assert turns == [("왔어?", "민준"), ("늦었네.", "민준"), ("미안해.", "서연")]


extents = st.lists(st.integers(0, 8), min_size=2, max_size=2).map(sorted).map(tuple)


@given(
    chains=st.lists(extents, max_size=6),
    entity=extents,
    turn=extents,
    quote=extents,
    starts=st.lists(st.booleans(), min_size=7, max_size=7),
)
def test_spans_that_cross_each_other_or_sentences_keep_their_words(
    chains, entity, turn, quote, starts
):
    doc = Doc(Vocab(), words=list("abcdefgh"), spaces=[False] * 8, sent_starts=[True, *starts])
    for number, (start, end) in enumerate(chains):
        doc.spans[f"coref_clusters_{number}"] = [doc[start:end]]
    doc.ents = [Span(doc, *entity, "PS")] if entity[0] < entity[1] else []
    doc.spans["speakers"] = [Span(doc, *turn, "A")]
    set_references(doc, QUOTES_KEY, [Reference(doc[slice(*quote)])])
    page = read(render(doc))
    assert texts(page, "text") == [sentence.text for sentence in doc.sents]
    assert "".join(texts(page, "entity")) == doc.text[slice(*entity)]
    assert "".join(texts(page, "turn")) == doc.text[slice(*turn)]
    assert "".join(texts(page, "quote")) == doc.text[slice(*quote)]
    for number, (start, end) in enumerate(chains):
        pieces = [p for p in select(page, "chain") if p.get("data-label") == str(number)]
        assert "".join(map(text, pieces)) == doc.text[start:end]
        assert sum("tabindex" in piece.attrib for piece in pieces) == (start < end)


def test_decomposed_text_gives_the_clean_page(korean):
    clean = "철수는 부산에서 살았다."
    assert render(korean(unicodedata.normalize("NFD", clean))) == render(korean(clean))


def test_a_page_can_always_be_saved(korean):
    doc = korean("가\x00나")
    doc.user_data["id"] = "\udcb0.txt"
    page = read(render(doc).encode().decode())
    assert (texts(page, "text"), text(next(page.iter("h2")))) == (["가\ufffd나"], "\ufffd.txt")


def test_a_saved_doc_gives_the_same_page(doc):
    saved = DocBin(docs=[doc], store_user_data=True).to_bytes()
    assert render(DocBin().from_bytes(saved).get_docs(doc.vocab)) == render(doc)


def test_markup_stays_text(markup_doc, payload):
    page = read(render(markup_doc, title=payload))
    assert [element.tag for element in page.iter() if element.tag in ("script", "img", "u")] == [
        "script"
    ]
    assert "".join(texts(page, "text")) == markup_doc.text
    assert {text(next(page.iter(tag))) for tag in ("title", "h1", "h2")} == {payload}
    for kind in ("turn", "chain", "entity"):
        assert {label for _, label in labelled(page, kind)} == {payload}
    assert {who.get("title").partition(": ")[2] for who in select(page, "who")} == {payload}
    assert set(texts(page, "arc")) == {"<u>&lt;"}
    assert [node.find("text").text for node in select(page, "node")] == ["<script>", "<u>"]


def test_the_notebook_view_is_the_page_in_a_frame(markup_doc, payload):
    frame = read(view(markup_doc, title=payload)._repr_html_())
    assert (frame.tag, len(frame), frame.get("title")) == ("iframe", 0, payload)
    assert frame.get("srcdoc") == render(markup_doc, title=payload)


def test_what_is_no_doc_is_refused_by_name(doc):
    for wrong, name in [("글", "str"), (["글"], "str"), (doc[:2], "Span"), (None, "NoneType")]:
        with pytest.raises(TypeError, match=f"found a {name}"):
            render(wrong)
