"""A parsed Doc as a tree of words, without asides: 국토부(장관 김민준)는 is one word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import groupby
from typing import NamedTuple

from spacy.tokens import Doc

from ...annotation import TokenIndex
from ..reference.quote_marks import find_quoted
from ..tokens.morphemes import Morphemes

VERB_TAGS = frozenset({"VV", "VA", "VX", "VCP", "VCN", "XSV", "XSA"})
UNQUOTED = -1
_MARK_TAGS = ("SF", "SP", "SS", "SE", "SO", "SB", "W_EMOJI", "_SP", "Z_CODA")
_BRACKETS = {"(": ")", "[": "]", "（": "）", "{": "}"}
_LETTERS = str.maketrans("ᆫᆯᆷᆸ", "ㄴㄹㅁㅂ")
_PLAIN_PARTICLES = {"은": "는", "ㄴ": "는", "을": "를", "ㄹ": "를", "이": "가", "과": "와"}


class Morpheme(NamedTuple):
    """An ending or a particle has one form for all its variants: ㄹ for 을, 로 for 으로."""

    form: str
    tag: str
    token: int
    text: str = ""  # of its token


@dataclass(eq=False)
class Word:
    """An eojeol without its punctuation.

    label: of its arc, such as NP_SBJ.
    quotation: where the innermost quotation around its start opens.
    marks: the punctuation after its last morpheme.
    """

    number: int
    morphemes: list[Morpheme]
    label: str
    quotation: int
    marks: str
    entity: str = ""
    head: "Word | None" = field(default=None, repr=False)
    dependents: "list[Word]" = field(default_factory=list, repr=False)

    @cached_property
    def key(self) -> str:
        """What patterns are matched against: 먹+었+다."""
        return "+".join(morpheme.form for morpheme in self.morphemes)

    @cached_property
    def stem(self) -> list[Morpheme]:
        """All but the particles at its end."""
        end = len(self.morphemes)
        while end > 1 and self.morphemes[end - 1].tag.startswith("J"):
            end -= 1
        return self.morphemes[:end]

    @cached_property
    def particles(self) -> list[Morpheme]:
        return self.morphemes[len(self.stem) :]

    @cached_property
    def particle(self) -> str:
        return "".join(morpheme.form for morpheme in self.particles)

    @cached_property
    def verb(self) -> int | None:
        """The place of its first verb or copula, if it is inflected."""
        if not self.stem[-1].tag.startswith("E"):
            return None
        return next((n for n, each in enumerate(self.stem) if each.tag in VERB_TAGS), None)

    @cached_property
    def noun(self) -> list[Morpheme]:
        """Its stem, or what comes before its copula."""
        return self.stem[: self.verb] if self.is_copula and self.verb else self.stem

    @property
    def is_copula(self) -> bool:
        return self.verb is not None and self.stem[self.verb].tag == "VCP"

    @cached_property
    def verb_stem(self) -> str:
        """인수하 for 인수했다. A negation or a noun that is written with the verb is left out."""
        if self.verb is None:
            return ""
        verb, before = self.stem[self.verb], self.stem[: self.verb]
        if verb.tag in ("VCP", "VCN"):
            return "이"
        if compound := self._compound_stem(self.verb):
            return compound
        while before and before[0].form in ("안", "못") and before[0].tag == "MAG":
            before = before[1:]
        particles = [n for n, each in enumerate(before, 1) if each.tag.startswith("J")]
        root = before[max(particles, default=0) :]
        return "".join(each.form for each in root).rstrip("*") + verb.form

    def _compound_stem(self, verb: int) -> str:
        """흘러들 or 데려다주, where Kiwi reads two verbs."""
        if len(self.stem) < verb + 3:
            return ""
        link, second = self.stem[verb + 1 : verb + 3]
        if (link.form, second.tag) not in (("어", "VV"), ("어다", "VV"), ("어다", "VX")):
            return ""
        if second.form in ("있", "지") or second.token == link.token:
            return ""
        written = {each.token: each.text for each in self.stem[: verb + 2]}
        return "".join(written.values()) + second.form

    @cached_property
    def ending(self) -> Morpheme:
        """Its last ending, or the one that closes a quoted sentence: 다 of 간다"라며."""
        endings = [each for each in self.stem if each.tag in ("EF", "EC", "ETM", "ETN")]
        final = next((each for each in endings if each.tag == "EF"), None)
        return final or (endings[-1] if endings else Morpheme("", "", self.stem[-1].token))

    def attach(self, head: "Word | None") -> None:
        if self.head:
            self.head.dependents.remove(self)
        self.head = head
        if head:
            head.dependents.append(self)
            head.dependents.sort(key=lambda word: word.number)


def read_sentences(doc: Doc, tokens: Morphemes) -> Iterator[list[Word]]:
    """Each sentence's words. A head always follows its dependents."""
    quotations = _quotations(doc)
    for _, group in groupby(range(len(doc)), tokens.sentences.__getitem__):
        words: list[Word] = []
        heads: list[int | None] = []
        word_of: dict[int, Word] = {}
        for whole, kept in _eojeols(tokens, list(group)):
            morphemes = [each for token in kept for each in _morphemes(tokens, token)]
            if not morphemes or _is_bullet(morphemes):
                continue
            # Of the arcs that leave a word with an aside, the last is that of its particle.
            leaving = [i for i in whole if not whole[0] <= tokens.heads[i] <= whole[-1]]
            carrier = leaving[-1] if leaving else whole[0]
            marks = "".join(tokens.texts[i] for i in kept if i > morphemes[-1].token)
            quotation = quotations[morphemes[0].token]
            label = tokens.deps[carrier]
            first = len(words)
            if cut := _bound_noun(morphemes):
                words.append(Word(first, morphemes[:cut], "VP_MOD", quotation, ""))
                heads.append(morphemes[cut].token)
            word = Word(len(words), morphemes[cut:], label, quotation, marks)
            word.entity = tokens.entity_labels[word.noun[-1].token]
            words.append(word)
            # `dep` joins the windows of a very long sentence, and says nothing of its grammar.
            heads.append(None if label == "dep" else tokens.heads[carrier])
            word_of.update(dict.fromkeys(whole, words[first]))
        for word, token in zip(words, heads):
            head = None if token is None else word_of.get(token)
            if head is word and word.label == "VP_MOD" and word is not words[-1]:
                head = words[word.number + 1]
            if head and head.number > word.number:
                word.head = head
                head.dependents.append(word)
        yield words


def _quotations(doc: Doc) -> list[int]:
    opened_at, index = [UNQUOTED] * len(doc), TokenIndex(doc)
    for quoted in find_quoted(doc.text):
        extent = index.covering(quoted.start, quoted.end)
        start, end = extent or (0, 0)
        # One word is a term, unless it is a whole sentence: ‘격분’했다, but "가자".
        if any(token.whitespace_ or "EF" in token.tag_ for token in doc[start : max(end - 1, 0)]):
            opened_at[start:end] = [start] * (end - start)
    return opened_at


def _eojeols(tokens: Morphemes, sentence: list[int]) -> Iterator[tuple[list[int], list[int]]]:
    """All the tokens of each, and those that are in no aside."""
    asides, opened, skipped_to = {}, [], -1
    for i in sentence:
        if tokens.texts[i] in _BRACKETS:
            opened.append(i)
        elif opened and tokens.texts[i] == _BRACKETS[tokens.texts[opened[-1]]]:
            start = opened.pop()
            is_attached = not tokens.spaced[start - 1] and tokens.tags[start - 1] != "_SP"
            if start > sentence[0] and is_attached:
                asides[start] = i
    whole: list[int] = []
    kept: list[int] = []
    for i in sentence:
        skipped_to = max(skipped_to, asides.get(i, -1))
        is_blank = tokens.tags[i] == "_SP"
        if not is_blank:
            whole.append(i)
            kept += [i] * (i > skipped_to)
        if i >= skipped_to and (tokens.spaced[i] or is_blank or i == sentence[-1]):
            yield whole, kept
            whole, kept = [], []


def _morphemes(tokens: Morphemes, token: int) -> list[Morpheme]:
    parts = _split(tokens.lemmas[token] or tokens.texts[token], tokens.full_tags[token])
    return [Morpheme(form, tag, token, tokens.texts[token]) for form, tag in parts]


@cache
def _plain(form: str, tag: str) -> str:
    form = form.translate(_LETTERS)
    if tag.startswith("J"):
        return _PLAIN_PARTICLES.get(form, form.removeprefix("으"))
    for variant, plain in (
        ("^으", ""),
        ("^은", "ㄴ"),
        ("^을", "ㄹ"),
        ("^음", "ㅁ"),
        ("^[아여]", "어"),
    ):
        form = re.sub(variant, plain, form)
    return {"았": "었", "였": "었"}.get(form, form)


def _split(lemma: str, tag: str) -> list[tuple[str, str]]:
    tags = tag.split("+")
    return [
        (_plain(form, tag) if tag.startswith(("J", "E")) else form, tag)
        for form, tag in zip(lemma.split("+") if len(tags) > 1 else [lemma], tags)
        if not tag.startswith(_MARK_TAGS)
    ]


def _bound_noun(morphemes: list[Morpheme]) -> int:
    """Where a space was left out before a bound noun, as in 하는것, or else 0."""
    pairs = enumerate(zip(morphemes, morphemes[1:]), 1)
    return next((n for n, (a, b) in pairs if (a.tag, b.tag) == ("ETM", "NNB")), 0)


def _is_bullet(morphemes: list[Morpheme]) -> bool:
    return len(morphemes) == 1 and morphemes[0].tag == "SW" and len(morphemes[0].form) == 1
