from spacy.tokens import Doc, DocBin

from spacy_koref.corpora.readers.training import create_corpus
from spacy_koref.parser.gold_words import create_reader, with_gold_words
from spacy_koref.parser.layout import find_words
from spacy_koref.words import sentence_starts

# Kiwi reads two sentences here, and 3.5 as one token.
WORDS = ["그는", "왔다", ".", "키는", "3", ".", "5m다", "!"]
SPACES = [True, False, True, True, False, False, False, False]


def make_gold(vocab):
    annotation = {"heads": [1] * 8, "deps": ["dep", "ROOT", *["dep"] * 6], "tags": ["GOLD"] * 8}
    return Doc(vocab, words=WORDS, spaces=SPACES, **annotation)


def test_the_parser_links_the_gold_words_and_reads_our_morphemes(korean):
    gold = make_gold(korean.vocab)
    ours = korean(gold.text)
    assert len(list(ours.sents)) == 2 and "3.5" in [token.text for token in ours]
    doc = with_gold_words(ours, gold)
    words = find_words(doc, "token", sentence_starts(doc))
    assert [doc[start:end].text for start, end in zip(words.starts, words.ends)] == WORDS
    assert words.lengths.tolist() == [8]
    assert doc.text == gold.text
    assert [(token.text, token.tag_) for token in doc[:2]] == [("그", "NP"), ("는", "JX")]
    assert not doc.has_annotation("DEP")


def test_the_reader_leaves_a_text_without_a_tree_alone(korean, tmp_path):
    treeless = Doc(korean.vocab, words=WORDS, spaces=SPACES)
    DocBin(docs=[make_gold(korean.vocab), treeless]).to_disk(tmp_path / "mixed.spacy")
    reader = create_reader(create_corpus(tmp_path / "mixed.spacy"))
    for _ in range(2):
        assert [len(list(example.predicted.sents)) for example in reader(korean)] == [1, 2]
