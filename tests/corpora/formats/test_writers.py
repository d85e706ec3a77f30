"""What is written comes back, and other readers of the formats accept it."""

from collections import Counter

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from scorch import conll as scorch_conll
from spacy.tokens import Doc

import spacy_koref
from spacy_koref.annotation import (
    get_clusters,
    get_scope,
    get_speakers,
    set_clusters,
    set_scope,
    set_speakers,
)
from spacy_koref.corpora import (
    FORMATS,
    format_conll2012,
    format_conllu,
    project_chains,
    write_conll2012,
    write_conllu,
    write_jsonlines,
)

VOCAB = spacy.blank("xx").vocab
WRITERS = {"conllu": write_conllu, "conll2012": write_conll2012, "jsonlines": write_jsonlines}
FORMS = [
    "김민준",
    "은",
    "그",
    "(",
    ")",
    "|",
    "#",
    "_",
    "-",
    "*",
    '"',
    "\\s",
    "=",
    "a",
    "😀",
    "\u200b",
]
BLANKS = ["\n", "\t", "\n\n", "\u3000", "\u2028", "\r\n"]
SPEAKERS = ["민준", "a|b=c%20", "#2"]
seeded = settings(derandomize=True, deadline=None, max_examples=60)


def crosses(one, other):
    return one[0] < other[0] < one[1] < other[1] or other[0] < one[0] < other[1] < one[1]


@st.composite
def documents(draw):
    """Morphemes and whitespace tokens, maybe parsed, with mentions that nest and cross."""
    words = draw(st.lists(st.sampled_from(FORMS + BLANKS), max_size=11)) + ["끝"]
    spaces = [word in FORMS and draw(st.booleans()) for word in words]
    # CoNLL-U drops the spaces that end a line.
    spaces = [space and "\n" not in after for space, after in zip(spaces, [*words[1:], ""])]
    starts = [True] + [draw(st.integers(0, 3)) == 0 for _ in words[1:]]
    if draw(st.booleans()):
        heads, first = [], 0
        for position, start in enumerate(starts):
            first = position if start else first
            heads.append(position if start else draw(st.integers(first, position - 1)))
        deps = ["ROOT" if start else "dep" for start in starts]
        doc = Doc(VOCAB, words=words, spaces=spaces, heads=heads, deps=deps)
    else:
        doc = Doc(VOCAB, words=words, spaces=spaces, sent_starts=starts)
    edge = st.sampled_from([token.i for token in doc if not token.is_space])
    mention = st.tuples(edge, edge).map(lambda pair: (min(pair), max(pair) + 1))
    chains = [[], [], []]
    for extent in draw(st.lists(mention, unique=True, max_size=7)):
        chain = draw(st.sampled_from(chains))
        if not any(crosses(extent, other) for other in chain):
            chain.append(extent)
    set_clusters(doc, [[doc[start:end] for start, end in chain] for chain in chains])
    set_scope(doc, draw(st.sampled_from(["all", "people"])))
    turn = draw(st.integers(0, len(doc.text)))
    names = [draw(st.sampled_from(SPEAKERS)) for _ in range(2)]
    set_speakers(doc, [(0, turn, names[0]), (turn + 2, len(doc.text), names[1])])
    return doc


def by_word(doc):
    """The words, their speakers, and the chains as positions among the words."""
    words = [token for token in doc if not token.is_space]
    position = {token.i: number for number, token in enumerate(words)}
    chains = [[(position[m.start], position[m.end - 1]) for m in c] for c in get_clusters(doc)]
    return [w.text for w in words], [get_speakers(doc)[w.i] for w in words], chains


def round_trip(name, docs, path, losses=None):
    WRITERS[name](docs, path, losses=Counter() if losses is None else losses)
    return list(FORMATS[name](path, VOCAB))


@pytest.mark.parametrize("name", WRITERS)
@seeded
@given(docs=st.lists(documents(), min_size=1, max_size=2))
def test_round_trip(tmp_path_factory, name, docs):
    back = round_trip(name, docs, tmp_path_factory.getbasetemp() / "round-trip")
    assert list(map(by_word, back)) == list(map(by_word, docs))
    assert [doc.user_data["id"] for doc in back] == ["doc1", "doc2"][: len(docs)]
    if name != "conll2012":
        assert [(d.text, get_scope(d)) for d in back] == [(d.text, get_scope(d)) for d in docs]


@seeded
@given(documents())
def test_each_conllu_sentence_is_one_tree_with_balanced_brackets(doc):
    for sentence in format_conllu(doc, losses=Counter()).strip().split("\n\n"):
        rows = [line.split("\t") for line in sentence.split("\n") if not line.startswith("#")]
        assert {len(row) for row in rows} == {10}
        assert [row[6] for row in rows].count("0") == doc.has_annotation("DEP")
        marks = "".join(row[9] for row in rows)
        assert marks.count("(") == marks.count(")")


@seeded
@given(documents())
def test_scorch_finds_the_same_chains_in_conll2012(doc):
    doc.user_data["id"] = "sample_0"
    lines = format_conll2012(doc, losses=Counter()).split("\n")
    ((_, entities),) = scorch_conll.parse_file(lines)
    lengths = sorted(sorted(int(b) - int(a) for _, a, b in chain) for chain in entities.values())
    assert lengths == sorted(sorted(b - a for a, b in chain) for chain in by_word(doc)[2])


@pytest.mark.parametrize("name", WRITERS)
def test_what_a_format_cannot_hold_is_counted(name, tmp_path):
    words = ["가", "나", "다", "\n", "라"]
    doc = Doc(VOCAB, words=words, sent_starts=[True, True, False, False, False])
    set_clusters(doc, [[doc[0:2], doc[1:3], doc[4:5]], [doc[3:4], doc[3:5]]])
    losses = Counter()
    (back,) = round_trip(name, [doc], tmp_path / "out", losses)
    expected = {"blank mentions dropped": 1, "repeated mentions dropped": 1}
    if name != "jsonlines":
        expected["mentions dropped for crossing another of their chain"] = 1
        expected["sentences joined to hold a mention"] = 1
    assert losses == expected
    assert len(back.spans["mentions"]) == (3 if name == "jsonlines" else 2)


@pytest.mark.parametrize("name", WRITERS)
def test_our_tokenizers_docs_are_written(name, tmp_path):
    nlp = spacy_koref.blank()
    doc = nlp(" 선생님은 부산에서 태어났다.\n\n그는  의사다.")
    set_clusters(doc, [[doc.char_span(1, 4), doc.char_span(18, 19)]])
    back = round_trip(name, [doc, nlp("")], tmp_path / "out")[0]
    (chain,) = get_clusters(back)
    assert [mention.text.replace(" ", "") for mention in chain] == ["선생님", "그"]
    assert len(list(back.sents)) == 2
    assert back.text == doc.text or name == "conll2012"


def test_projection_gives_the_gold_files_tokens_and_sentence_ids(sample_folder):
    gold = next(FORMATS["conllu"](sample_folder / "ecmt/dev.conllu", VOCAB))
    letters = list("".join(gold.text.split()))
    found = Doc(VOCAB, words=letters)
    she = letters.index("그")
    set_clusters(found, [[found[0:3], found[she - 2 : she + 2]], [found[0:2]]])
    losses = Counter()
    projected = project_chains(found, gold, losses=losses)
    assert [[m.text for m in c] for c in get_clusters(projected)] == [["최하은은", "그녀는"]]
    assert losses == {"repeated mentions dropped": 1, "mentions cut at a gold sentence boundary": 1}
    assert len(get_clusters(gold)) == 3

    def frame(doc):
        return [line.rsplit("\t", 1)[0] for line in format_conllu(doc).split("\n")]

    assert frame(projected) == frame(gold)
    assert "# sent_id = sample-6:2" in frame(projected)
    with pytest.raises(ValueError, match="another text"):
        project_chains(Doc(VOCAB, words=["딴", "글"]), gold)
