import pytest
from spacy.vocab import Vocab

from spacy_koref.corpora import CorpusError, read_articles, read_wikiextractor


def test_articles_are_unescaped_and_do_not_repeat_their_title(sample_folder):
    path = sample_folder / "kowiki/articles.txt.gz"
    *others, last = read_articles(path)
    assert len(others) == 4
    assert (last.id, last.title) == ("5", "별빛 & 바람")
    assert last.text.startswith("별빛 & 바람은 2008년에") and last.text.count("\n") == 1
    *_, doc = read_wikiextractor(path, Vocab())
    assert (doc.text, doc.user_data["title"]) == (last.text, last.title)


def test_an_unclosed_article_is_located(read):
    opening = '<doc id="1" url="u" title="가">\n가\n'
    with pytest.raises(CorpusError, match=":3: the article of line 1 has no </doc>"):
        read("wikiextractor", opening * 2)
