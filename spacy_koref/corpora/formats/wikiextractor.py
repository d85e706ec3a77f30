"""WikiExtractor's output: plain articles between `<doc id=... title=...>` and `</doc>` lines."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from xml.sax.saxutils import unescape

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import FilePath
from ..files import Line, read_lines
from ..gold import make_doc, split_words

OPENING = re.compile(r'<doc id="(?P<id>[^"]*)"(?: \w+="[^"]*")*? title="(?P<title>.*)">\s*')
ENTITIES = {"&quot;": '"'}


class Article(NamedTuple):
    """`text` has a paragraph or a heading a line, and does not repeat the title."""

    id: str
    title: str
    text: str


def read_articles(path: FilePath, *, encoding: str | None = None) -> Iterator[Article]:
    """Yield the articles of a file, which may be gzipped."""
    opening: tuple[Line, re.Match[str]] | None = None
    body: list[str] = []
    for line in read_lines(path, encoding):
        if not (text := line.text.strip()):
            continue
        if opening is None:
            if not (match := OPENING.fullmatch(text)):
                raise line.error('expected <doc id="..." url="..." title="...">')
            opening, body = (line, match), []
        elif text == "</doc>":
            title = unescape(opening[1]["title"], ENTITIES)
            paragraphs = body[1:] if body[:1] == [title] else body
            yield Article(opening[1]["id"], title, "\n".join(paragraphs))
            opening = None
        elif text.startswith("<doc id="):
            raise line.error(f"the article of line {opening[0].number} has no </doc>")
        else:
            body.append(unescape(text, ENTITIES))
    if opening:
        raise opening[0].error("this article has no </doc>")


def read_wikiextractor(
    path: FilePath,
    vocab: Vocab,
    *,
    encoding: str | None = None,
    losses: Counter[str] | None = None,
) -> Iterator[Doc]:
    """Yield one unannotated Doc an article, with its title in `user_data["title"]`.

    `losses` is accepted as by every reader; this format has nothing to repair.
    """
    for article in read_articles(path, encoding=encoding):
        doc = make_doc(vocab, article.text, split_words(article.text), article.id)
        doc.user_data["title"] = article.title
        yield doc
