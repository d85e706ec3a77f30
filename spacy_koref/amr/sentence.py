"""What the parsers read of a sentence, as plain hashable data."""

from functools import lru_cache
from typing import NamedTuple

from spacy.parts_of_speech import SPACE
from spacy.tokens import Span, Token

from ..korean.tokens.normalize import normalize

# The entity labels of KLUE, CoNLL-2003 and OntoNotes.
PERSON_LABELS = frozenset({"PS", "PER", "PERSON"})
NAME_LABELS = PERSON_LABELS | {"OG", "LC", "ORG", "LOC", "GPE"}
_BEGIN = 3  # as spaCy numbers ent_iob


class Morpheme(NamedTuple):
    """A token that is not blank. `word` numbers its eojeol; `head` and `dep` are the eojeol's."""

    position: int  # in the Doc
    text: str
    stem: str  # the first morpheme of a fused token: 보 for 봤
    ending: str  # the last
    tag: str
    entity: str
    opens_entity: bool
    word: int
    head: int  # -1 for a root, or with no parse
    dep: str


Sentence = tuple[Morpheme, ...]


def read_sentence(span: Span) -> Sentence:
    """The tokens, with their parse and entities if the Doc has them."""
    words: list[list[tuple[Token, tuple[str, str, str, str]]]] = []
    is_open = False
    for token in span:
        forms = _forms(token.text, token.lemma_, token.tag_)
        if token.pos == SPACE or not forms[0].strip():
            is_open = False
            continue
        if not is_open:
            words.append([])
        words[-1].append((token, forms))
        is_open = not token.whitespace_
    word_of = {token.i: number for number, word in enumerate(words) for token, _ in word}
    morphemes = []
    for number, word in enumerate(words):
        leaving = (t for t, _ in word if (to := t.head.i) == t.i or word_of.get(to) != number)
        carrier = next(leaving, word[0][0])
        head = word_of.get(carrier.head.i, number)
        head, dep = -1 if head == number else head, carrier.dep_
        for token, forms in word:
            entity, opens = token.ent_type_, token.ent_iob == _BEGIN
            morphemes.append(Morpheme(token.i, *forms, entity, opens, number, head, dep))
    return tuple(morphemes)


@lru_cache(maxsize=20_000)
def _forms(text: str, lemma: str, tag: str) -> tuple[str, str, str, str]:
    """A Morpheme's text, stem, ending and tag."""
    text = normalize(text)
    lemma = normalize(lemma) or text
    parts = lemma.split("+") if "+" in tag else [lemma]
    return text, parts[0] or text, parts[-1], tag


def words_of(morphemes: Sentence) -> tuple[str, ...]:
    """The text of some morphemes, split at spaces."""
    words: dict[int, str] = {}
    for morpheme in morphemes:
        words[morpheme.word] = words.get(morpheme.word, "") + morpheme.text
    return tuple(words.values())


def word_ends(sentence: Sentence) -> list[int]:
    """For each morpheme, the last one of its word that is no punctuation, if there is one."""
    last: dict[int, int] = {}
    for index, morpheme in enumerate(sentence):
        if morpheme.word not in last or morpheme.text[0].isalnum():
            last[morpheme.word] = index
    return [last[morpheme.word] for morpheme in sentence]


def entity_spans(sentence: Sentence) -> dict[tuple[int, int], str]:
    """The label of each (start, end)."""
    spans, start = {}, 0
    for index, morpheme in enumerate(sentence):
        if morpheme.opens_entity or not morpheme.entity:
            start = index
        if not morpheme.entity:
            continue
        if not any(m.entity and not m.opens_entity for m in sentence[index + 1 : index + 2]):
            spans[start, index + 1] = morpheme.entity
    return spans
