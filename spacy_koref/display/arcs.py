"""A sentence's dependency arcs over its eojeols, drawn by displaCy."""

from typing import Any

from markupsafe import Markup, escape
from spacy.displacy.render import DependencyRenderer
from spacy.tokens import Span

from .labels import ems, printable, shorten

# The sizes of the fonts in page.css, in pixels.
_WORD_SIZE, _LABEL_SIZE = 14, 10
_LEAST_DISTANCE, _MOST_EMS = 84, 9
_WORD = Markup(
    '<g class="word" data-tokens="{start} {end}" transform="translate({x} {y})">'
    "<title>{title}</title>"
    '<rect x="{left}" y="-16" width="{width}" height="38" rx="5"/>'
    '<text>{text}</text><text class="tags" y="16">{tags}</text></g>'
)
_CROPPED = Markup(
    '<svg role="img" aria-label="Dependency arcs" width="{width}" height="{height}" '
    'viewBox="0 {top} {width} {height}">{drawing}</svg>'
)


class _Renderer(DependencyRenderer):
    """Its words say which tokens they are, so that a graph's nodes can light them up."""

    def __init__(self, eojeols: list[Span], options: dict[str, Any]) -> None:
        super().__init__(options)
        self.eojeols = eojeols

    def render_word(self, text: str, tag: str, lemma: str | None, i: int) -> str:
        eojeol = self.eojeols[i]
        morphemes = " ".join(f"{token.text}/{token.tag_}".rstrip("/") for token in eojeol)
        return _WORD.format(
            start=eojeol.start,
            end=eojeol.end,
            x=self.offset_x + i * self.distance,
            y=round(self.offset_y + self.word_spacing),
            left=2 - self.distance // 2,
            width=self.distance - 4,
            title=printable(f"{morphemes} ({eojeol.root.dep_})"),
            text=text,
            tags=shorten(tag, self.distance / _LABEL_SIZE),
        )


def draw_arcs(eojeols: list[Span], *, name: str) -> Markup:
    """An SVG element. `name` starts the ids in it."""
    words = [
        {"text": shorten(eojeol.text, _MOST_EMS), "tag": "+".join(t.tag_ for t in eojeol if t.tag_)}
        for eojeol in eojeols
    ]
    arcs = _arcs(eojeols)
    # displaCy spaces words evenly, and each level of arcs is a sixth of that distance high.
    distance = max(
        _LEAST_DISTANCE,
        *(round(ems(word["text"]) * _WORD_SIZE) + 8 for word in words),
        *(round(ems(arc["label"]) * _LABEL_SIZE) + 30 for arc in arcs),
    )
    levels = max(DependencyRenderer().get_levels(arcs).values(), default=0)
    options = {
        "compact": True,
        "distance": distance,
        "offset_x": distance // 2,
        "word_spacing": 20,
        "arrow_spacing": min(10, 80 // max(levels, 1)),  # it fans out the ends of arcs by level
        "arrow_stroke": 1,
        "arrow_width": 5,
        "color": "inherit",
        "bg": "none",
        "font": "inherit",
    }
    renderer = _Renderer(eojeols, options)
    # displaCy does not escape labels.
    drawing = renderer.render_svg(name, words, [{**a, "label": escape(a["label"])} for a in arcs])
    top = round(renderer.offset_y - levels * distance / 6) - 2  # it leaves room for round arcs
    return _CROPPED.format(
        top=top,
        width=distance * len(words),
        height=round(renderer.offset_y) + 44 - top,
        drawing=Markup(drawing),
    )


def _arcs(eojeols: list[Span]) -> list[dict[str, Any]]:
    place = {token.i: index for index, eojeol in enumerate(eojeols) for token in eojeol}
    arcs = []
    for index, eojeol in enumerate(eojeols):
        root = eojeol.root
        head = place.get(root.head.i, index)
        if head != index:
            arcs.append(
                {
                    "start": min(index, head),
                    "end": max(index, head),
                    "label": shorten(root.dep_, _MOST_EMS),
                    "dir": "left" if index < head else "right",
                }
            )
    return arcs
