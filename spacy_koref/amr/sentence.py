"""What the parsers read of a sentence, as plain hashable data."""

from typing import NamedTuple

from spacy.tokens import Span, Token

from ..korean.tokens.normalize import normalize

# The entity labels of KLUE, CoNLL-2003 and OntoNotes.
PERSON_LABELS = frozenset({"PS", "PER", "PERSON"})
NAME_LABELS = PERSON_LABELS | {"OG", "LC", "ORG", "LOC", "GPE"}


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
    words: list[list[Token]] = []
    is_open = False
    for token in span:
        if token.is_space or token.pos_ == "SPACE" or not normalize(token.text).strip():
            is_open = False
            continue
        if not is_open:
            words.append([])
        words[-1].append(token)
        is_open = not token.whitespace_
    word_of = {token.i: number for number, word in enumerate(words) for token in word}
    morphemes = []
    for number, word in enumerate(words):
        leaving = [t for t in word if t.head.i == t.i or word_of.get(t.head.i) != number]
        carrier = (leaving or word)[0]
        head = word_of.get(carrier.head.i, number)
        for token in word:
            text, tag = normalize(token.text), token.tag_
            lemma = normalize(token.lemma_) or text
            parts = lemma.split("+") if "+" in tag else [lemma]
            morphemes.append(
                Morpheme(
                    position=token.i,
                    text=text,
                    stem=parts[0] or text,
                    ending=parts[-1],
                    tag=tag,
                    entity=token.ent_type_,
                    opens_entity=token.ent_iob_ == "B",
                    word=number,
                    head=-1 if head == number else head,
                    dep=carrier.dep_,
                )
            )
    return tuple(morphemes)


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
        following = sentence[index + 1 : index + 2]
        if morpheme.entity and not any(m.entity and not m.opens_entity for m in following):
            spans[start, index + 1] = morpheme.entity
    return spans
