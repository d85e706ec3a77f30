import pytest

from spacy_koref.annotation import get_clusters, get_speakers
from spacy_koref.corpora import CorpusError, format_conll2012

DOCUMENT = """#begin document (tc/call); part 002
tc/call  2  0  Mina    NNP  (TOP(NP*  -     -   -  Jo_Kim  (PERSON*  (ARG0*  (7
tc/call  2  1  Park    NNP  *)        -     -   -  Jo_Kim  *)        *)      7)
tc/call  2  2  called  VBD  *)        call  01  -  Jo_Kim  *         (V*)    -

tc/call  2  0  Her     PRP  (TOP*     -     -   -  -       *         (3|(7)
tc/call  2  1  turn    NN   *)        -     -   -  -       *         3)

#end document
"""


def test_ontonotes_columns(read):
    (doc,), _ = read("conll2012", DOCUMENT)
    assert doc.user_data["id"] == "tc/call_2"
    assert [sentence.text for sentence in doc.sents] == ["Mina Park called", "Her turn"]
    assert [[m.text for m in c] for c in get_clusters(doc)] == [["Mina Park", "Her"], ["Her turn"]]
    assert [(e.text, e.label_) for e in doc.ents] == [("Mina Park", "PERSON")]
    assert get_speakers(doc) == ["Jo_Kim"] * 3 + [None] * 2
    assert (doc[2].tag_, doc[2].lemma_) == ("VBD", "call")
    assert format_conll2012(doc).split("\n")[0] == DOCUMENT.split("\n")[0]


def test_the_short_form_has_only_words_and_chains(read):
    (doc,), _ = read("conll2012", "#begin document (a);\na 0 0 그 (1)\n#end document")
    assert [m.text for m in doc.spans["mentions"]] == ["그"]
    assert not doc.has_annotation("ENT_IOB")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("#end document", "", ":1: this document has no '#end document'"),
        ("#begin", "#began", ":2: expected '#begin document"),
        ("  3)", "  -", ":6: .*'3' is opened but never closed"),
        ("  3)", "  3", ":7: expected chains such as"),
        ("  7)\n", "  7)\n\n", ":5: expected word 0, found 2"),
    ],
)
def test_errors_name_line_and_cause(read, old, new, message):
    with pytest.raises(CorpusError, match=f"corpus.txt{message}"):
        read("conll2012", DOCUMENT.replace(old, new))
