"""The Universal Anaphora reader and writer."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from spacy_koref.annotation import get_clusters, get_scope, get_speakers, set_clusters, set_scope
from spacy_koref.corpora import (
    CorpusError,
    format_universal_anaphora,
    read_universal_anaphora,
    write_universal_anaphora,
)

FORMAT = "universal-anaphora"
VOCAB = Vocab()


def rows(*words, first=1):
    """As published: padded with spaces, and with no last column where it is empty."""
    cells = (word.partition(" ") for word in words)
    return "".join(
        f"{n}   {form}  {'_  ' * 8}{marks or '_'}  _  _  _  \n"
        for n, (form, _, marks) in enumerate(cells, first)
    )


def opens(entity, name):
    return f"(EntityID={entity}|MarkableID={name}|Min=1|SemType=dn"


def chains(doc):
    return [[mention.text for mention in chain] for chain in get_clusters(doc)]


def test_a_speaker_holds_for_a_turn_and_a_setting_has_none(read):
    content = (
        f"# newdoc id = one\n# setting\n{rows('cave')}\n# turn_id = t1\n# speaker = old orc\n"
        f"{rows('Hi', first=2)}\n{rows('#', first=3)}\n# turn_id = t2\n{rows('Oh', first=4)}\n"
        f"# speaker = 0\n{rows('No')}\n# newdoc\n{rows('Yes')}"
    )
    (one, two), losses = read(FORMAT, content)
    assert get_speakers(one) == [None, "old orc", "old orc", None, "0"]
    assert [sentence.text for sentence in one.sents] == ["cave", "Hi", "#", "Oh", "No"]
    assert (one.user_data["id"], two.user_data["id"]) == ("one", "corpus-2")
    assert get_speakers(two) == [None]
    assert not losses


def test_a_bracket_closes_the_latest_mention(read):
    words = [f"my {opens(1, 'a')}{opens(2, 'b')})", f"old {opens(3, 'c')}", "mill )", "wheel )"]
    (doc,), _ = read(FORMAT, rows(*words, f"I {opens(2, 'd')})"))
    assert chains(doc) == [["my old mill wheel"], ["my", "I"], ["old mill"]]


def test_what_is_left_out_is_counted(read):
    content = rows(
        f"It {opens('1-Pseudo', 'a')})",
        f"red {opens(2, 'b')}|ElementOf=3)",
        "uh",
        f"hats {opens(2, 'b')})",
        f"there {opens('1-Pseudo', 'c')})",
    )
    (doc,), losses = read(FORMAT, content)
    assert chains(doc) == [["red uh hats"]]
    assert losses == {
        "non-referring markables left out": 2,
        "gaps in discontinuous mentions filled": 1,
        "links to split antecedents dropped": 1,
    }
    (doc,), _ = read(FORMAT, content, non_referring=True)
    assert chains(doc) == [["It"], ["red uh hats"], ["there"]]


def test_the_declared_columns_are_followed(read):
    content = f"# global.columns = ID IDENTITY XPOS FORM\n1\t{opens(1, 'a')})\tNNS\tcats\n"
    (doc,), _ = read(FORMAT, content)
    assert (chains(doc), doc[0].tag_) == ([["cats"]], "NNS")


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (rows("a", "b )"), 2, "closed but was never opened"),
        (rows("a", f"b {opens(1, 'a')}", "c"), 2, "opened but never closed"),
        (rows("a (EntityID=1)"), 1, "needs an EntityID and a MarkableID"),
        (rows("a EntityID=1"), 1, "expected .EntityID"),
        (rows(f"a {opens(1, 'm')})", f"b {opens(2, 'm')})"), 2, "m is of entity 1 and of 2"),
        (rows("a") + rows("b", first=3), 2, "expected word 2, found 3"),
        ("1\ta" + "\t_" * 8, 1, "expected 15 columns, found 10"),
        ("# global.columns = ID FORM MISC", 1, "do not include IDENTITY"),
    ],
)
def test_an_error_names_its_line(read, content, line, cause):
    with pytest.raises(CorpusError, match=cause) as caught:
        read(FORMAT, content)
    assert caught.value.line == line


@st.composite
def documents(draw):
    """Words that look like markup, and mentions that nest, cross and span sentences."""
    words = draw(st.lists(st.sampled_from(["a", "(", ")", "#", "_", "=", "|", "그"]), max_size=9))
    doc = Doc(
        VOCAB, words=words, sent_starts=[not i or draw(st.booleans()) for i in range(len(words))]
    )
    speakers = [draw(st.sampled_from(["A", "old = orc", "#", None])) for _ in words]
    doc.spans["speakers"] = [Span(doc, i, i + 1, name) for i, name in enumerate(speakers) if name]
    edge = st.integers(0, max(len(words) - 1, 0))
    extents = st.lists(st.tuples(edge, edge).map(sorted).map(tuple), unique=True, max_size=7)
    clusters = [[], [], []]
    for first, last in draw(extents) if words else ():
        draw(st.sampled_from(clusters)).append(doc[first : last + 1])
    set_clusters(doc, clusters)
    set_scope(doc, draw(st.sampled_from(["all", "people"])))
    return doc


def extents(doc):
    return [{(mention.start, mention.end) for mention in chain} for chain in get_clusters(doc)]


@settings(max_examples=150)
@given(docs=st.lists(documents(), min_size=1, max_size=2))
def test_round_trip(tmp_path_factory, docs):
    path, losses = tmp_path_factory.getbasetemp() / "round-trip.conllua", Counter()
    write_universal_anaphora(docs, path, losses=losses)
    dropped = added = 0
    for doc, back in zip(docs, read_universal_anaphora(path, VOCAB), strict=True):
        assert [t.text for t in back] == [t.text for t in doc]
        assert (get_speakers(back), get_scope(back)) == (get_speakers(doc), get_scope(doc))
        given_, kept = (set().union(*extents(each)) for each in (doc, back))
        survivors = [chain & kept for chain in extents(doc)]
        assert sorted(map(sorted, extents(back))) == sorted(map(sorted, filter(None, survivors)))
        for start, end in given_ - kept:
            assert any(a < start < b - 1 and b < end for a, b in kept)
        before, after = ({t.i for t in each if t.is_sent_start} for each in (doc, back))
        assert before <= after
        dropped, added = dropped + len(given_ - kept), added + len(after - before)
    assert losses["mentions dropped for crossing another"] == dropped
    assert losses["sentences split where the speaker changes"] == added


def test_whitespace_never_breaks_a_row(read):
    doc = Doc(VOCAB, words=["New York", "\n", "it"])
    set_clusters(doc, [[doc[0:1], doc[2:3]]])
    (back,), _ = read(FORMAT, format_universal_anaphora(doc))
    assert chains(back) == [["New_York", "it"]]
