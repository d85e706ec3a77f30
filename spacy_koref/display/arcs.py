"""A sentence's dependency arcs over its eojeols. Each word takes the room that it needs."""

from dataclasses import dataclass

from spacy.displacy.render import DependencyRenderer
from spacy.tokens import Span

from .labels import ems, shorten

# In pixels. The fonts' sizes are those in page.css.
_WORD_SIZE, _SMALL_SIZE, _LEVEL_HEIGHT, _WORD_HEIGHT = 14, 10, 16, 44
_ASIDE = 7  # arcs leave a word this far from its middle, where its own arc arrives
_MOST_EMS, _MOST_TAG_EMS = 9, 7


@dataclass
class Word:
    """`x` is its middle."""

    title: str
    text: str
    tags: str
    tokens: tuple[int, int]
    width: int
    x: int = 0


@dataclass(frozen=True)
class Arc:
    """From the head's `x` to the dependent's, at the height `y` above the words' zero."""

    label: str
    head: int
    dependent: int
    y: int


@dataclass(frozen=True)
class Parse:
    words: list[Word]
    arcs: list[Arc]
    box: tuple[int, int, int, int]  # left, top, width and height


def draw_arcs(eojeols: list[Span]) -> Parse:
    words, links = [_word(eojeol) for eojeol in eojeols], _links(eojeols)
    # A label stands beside its dependent's arrow, and must end before the next word's lines.
    room = [0] * len(words)
    for dependent, head, label in links:
        after = dependent + (dependent < head)
        room[after] = max(room[after], round(ems(label) * _SMALL_SIZE) + 2 * _ASIDE)
    x = right = 0
    for word, least in zip(words, room):
        x = word.x = max(right + word.width // 2, x + least)
        right = x + word.width // 2

    extents = [(min(ends), max(ends), label) for *ends, label in links]
    levels = DependencyRenderer().get_levels(
        [{"start": start, "end": end, "label": label} for start, end, label in extents]
    )
    arcs = [
        Arc(
            label,
            words[head].x + (_ASIDE if head < dependent else -_ASIDE),
            words[dependent].x,
            -levels[extent] * _LEVEL_HEIGHT,
        )
        for (dependent, head, label), extent in zip(links, extents)
    ]
    top = min((arc.y for arc in arcs), default=0) - _LEVEL_HEIGHT
    return Parse(words, arcs, (0, top, right, _WORD_HEIGHT - top))


def _word(eojeol: Span) -> Word:
    morphemes = " ".join(f"{token.text}/{token.tag_}".rstrip("/") for token in eojeol)
    text = shorten(eojeol.text, _MOST_EMS)
    tags = "+".join(token.tag_ for token in eojeol if token.tag_)
    width = max(ems(text) * _WORD_SIZE, min(ems(tags), _MOST_TAG_EMS) * _SMALL_SIZE)
    return Word(
        title=f"{morphemes} ({eojeol.root.dep_})",
        text=text,
        tags=shorten(tags, (width + 4) / _SMALL_SIZE),
        tokens=(eojeol.start, eojeol.end),
        width=2 * round(width / 2) + 10,
    )


def _links(eojeols: list[Span]) -> list[tuple[int, int, str]]:
    """Each dependent's place, its head's, and the label."""
    place = {token.i: index for index, eojeol in enumerate(eojeols) for token in eojeol}
    roots = [eojeol.root for eojeol in eojeols]
    return [
        (index, head, shorten(root.dep_, _MOST_EMS))
        for index, root in enumerate(roots)
        if (head := place.get(root.head.i, index)) != index
    ]
