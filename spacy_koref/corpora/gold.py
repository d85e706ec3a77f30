"""Build a gold Doc from a text, the corpus's words in it, and spans given by character."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..annotation import DOC_ID, MENTIONS_KEY, TokenIndex, set_clusters, set_scope, set_speakers
from .errors import record
from .files import Line

Range = tuple[int, int]
ROOT = "ROOT"
MENTION_HEADS = "mention_heads"


@dataclass
class Word:
    """A corpus token at `text[start:end]`. `head` indexes the document's words."""

    start: int
    end: int
    lemma: str = ""
    pos: str = ""
    tag: str = ""
    morph: str = ""
    head: int | None = None
    dep: str = ""
    starts_sentence: bool | None = None
    speaker: str | None = None


def split_words(text: str, edges: Iterable[int] = ()) -> list[Word]:
    """Tokenize a corpus that has no tokens of its own: at whitespace and at every span edge."""
    cuts = sorted({0, len(text), *edges})
    word = re.compile(r"\S+")
    return [Word(*m.span()) for a, b in pairwise(cuts) for m in word.finditer(text, a, b)]


def join_words(forms: Iterable[str]) -> tuple[str, list[Word]]:
    """Make a text for a corpus that records no spacing: one space between words."""
    forms = list(forms)
    ends = accumulate(len(form) + 1 for form in forms)
    return " ".join(forms), [Word(end - 1 - len(f), end - 1) for f, end in zip(forms, ends)]


def trim(text: str, start: int, end: int) -> Range:
    """Move the edges of a range in past whitespace. A blank range comes back empty."""
    start = end - len(text[start:end].lstrip())
    return start, start + len(text[start:end].rstrip())


def check_tree(heads: Sequence[int], lines: Sequence[Line]) -> None:
    """Heads count from 1 and 0 is the root. spaCy's tree walks never end on a cycle."""
    for head, line in zip(heads, lines, strict=True):
        if head > len(heads):
            raise line.error(f"head {head} is outside this sentence of {len(heads)} words")
    rooted = {0}
    for word in range(1, len(heads) + 1):
        path = set()
        while word not in rooted:
            if word in path:
                raise lines[word - 1].error(f"the heads of word {word} form a cycle")
            path.add(word)
            word = heads[word - 1]
        rooted |= path


def make_doc(vocab: Vocab, text: str, words: Sequence[Word], doc_id: str) -> Doc:
    """Whitespace follows spaCy: one space belongs to the word before, and the rest is a token."""
    tokens, spaces, positions = _fill_gaps(text, words)
    # A whitespace token hangs on the word before it, or on the first word.
    heads: list[int] = []
    deps: list[str] = []
    parsed = any(word.head is not None for word in words)
    if parsed:
        heads, deps = [positions[0], *range(len(tokens) - 1)], ["dep"] * len(tokens)
        for position, word in zip(positions, words, strict=True):
            heads[position] = position if word.head is None else positions[word.head]
            deps[position] = word.dep
    starts = None
    if not parsed and any(word.starts_sentence for word in words):
        starts = [1] + [-1] * (len(tokens) - 1)
        for position, word in zip(positions[1:], words[1:], strict=True):
            starts[position] = 1 if word.starts_sentence else -1

    def column(name: str) -> list[str] | None:
        values = [getattr(token, name) for token in tokens]
        return values if any(values) else None

    doc = Doc(
        vocab,
        words=[text[token.start : token.end] for token in tokens],
        spaces=spaces,
        lemmas=column("lemma"),
        pos=column("pos"),
        tags=column("tag"),
        morphs=column("morph"),
        heads=heads or None,
        deps=deps or None,
        sent_starts=starts,  # type: ignore[arg-type]
    )
    doc.user_data[DOC_ID] = doc_id
    runs = [(name, list(run)) for name, run in groupby(words, lambda word: word.speaker)]
    if turns := [(run[0].start, run[-1].end, name) for name, run in runs if name]:
        set_speakers(doc, turns)
    return doc


def _fill_gaps(text: str, words: Sequence[Word]) -> tuple[list[Word], list[bool], list[int]]:
    """Return all tokens, whether a space follows each, and each word's position among them."""
    tokens: list[Word] = []
    spaces: list[bool] = []
    positions: list[int] = []
    done = 0
    for word in words:
        if done < word.start:
            tokens.append(Word(done, word.start))
            spaces.append(False)
        positions.append(len(tokens))
        tokens.append(word)
        spaces.append(text[word.end : word.end + 1] == " ")
        done = word.end + spaces[-1]
    if done < len(text):
        tokens.append(Word(done, len(text)))
        spaces.append(False)
    return tokens, spaces, positions


def add_entities(doc: Doc, entities: Iterable[tuple[int, int, str]]) -> None:
    """Mark these entities, and every other token as outside one."""
    index = TokenIndex(doc)
    spans = [_span(doc, index, start, end, label) for start, end, label in entities]
    doc.set_ents(spans, default="outside")


def add_chains(
    doc: Doc, chains: Iterable[Iterable[Range]], scope: str, losses: Counter[str] | None
) -> None:
    """Set the chains, their mentions and the scope. A mention's first chain keeps it."""
    index = TokenIndex(doc)
    spans: dict[Range, Span] = {}
    clusters = []
    for chain in map(list, chains):
        fresh = [mention for mention in dict.fromkeys(chain) if mention not in spans]
        record(losses, "repeated mentions dropped", len(chain) - len(fresh))
        spans.update({mention: _span(doc, index, *mention) for mention in fresh})
        if fresh:
            clusters.append(fresh)
    doc.spans[MENTIONS_KEY] = [
        spans[mention] for mention in sorted(spans, key=lambda m: (m[0], -m[1]))
    ]
    set_clusters(doc, [[spans[mention] for mention in chain] for chain in clusters])
    set_scope(doc, scope)


def set_heads(doc: Doc, heads: dict[Range, int]) -> None:
    """Record the heads that a corpus gives its mentions, all by character."""
    doc.user_data.pop(MENTION_HEADS, None)
    if heads:
        doc.user_data[MENTION_HEADS] = [(*mention, head) for mention, head in heads.items()]


def get_heads(doc: Doc) -> dict[Range, int]:
    return {(start, end): head for start, end, head in doc.user_data.get(MENTION_HEADS, ())}


def span_at(doc: Doc, characters: Range) -> Span:
    span = doc.char_span(*characters)
    assert span is not None, "readers cut tokens at every span edge"
    return span


def antecedent(place: Range, mentions: Iterable[Range]) -> Range | None:
    """The last mention before a predicate or a quotation, or else the first."""
    ordered = sorted(mentions)
    before = [mention for mention in ordered if mention[1] <= place[0]]
    return before[-1] if before else next(iter(ordered), None)


def _span(doc: Doc, index: TokenIndex, start: int, end: int, label: str = "") -> Span:
    tokens = index.exact(start, end)
    assert tokens is not None, "readers cut tokens at every span edge"
    return Span(doc, tokens[0], tokens[1], label=label)
