"""Fills the template. Whatever is not `Markup` is escaped there, and nowhere else."""

from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup
from spacy.tokens import Doc, Span

from .contents import index_names, legend
from .document import describe
from .labels import printable
from .referents import GROUPS

_TITLE = "Korean text analysis"
_SCRIPTS = ("lights.js", "contents.js", "page.js")
# page.js fits a frame with `data-koref` to its page; `max-height` is where it starts to scroll.
_FRAME = Markup(
    '<iframe data-koref title="{title}" srcdoc="{page}" '
    'style="width: 100%; height: {height}px; max-height: {height}px; border: 0"></iframe>'
)


def render(docs: Doc | Iterable[Doc], *, title: str | None = None) -> str:
    """An HTML page that shows whatever annotation the Docs have. Save it as UTF-8."""
    if isinstance(docs, Doc | Span | str) or not isinstance(docs, Iterable):
        docs = [docs]  # type: ignore[list-item]
    documents = [describe(_checked(doc)) for doc in docs]
    return _template().render(
        title=title or _TITLE,
        documents=documents,
        names=index_names(documents),
        legend=legend(documents),
        kinds={kind for document in documents for kind in document.counts},
        has_drawings=any(s.arcs or s.graphs for document in documents for s in document.sentences),
    )


@dataclass(frozen=True)
class _View:
    _html: str = field(repr=False)

    def _repr_html_(self) -> str:
        return self._html

    def __repr__(self) -> str:
        return "<A spacy_koref view. Outside a notebook, save the result of render() to a file.>"


def view(docs: Doc | Iterable[Doc], *, title: str | None = None, max_height: int = 720) -> _View:
    """The same page as a notebook cell's result. A frame keeps its styles and ids to itself."""
    page = render(docs, title=title)
    return _View(str(_FRAME.format(title=printable(title or _TITLE), page=page, height=max_height)))


def _checked(doc: object) -> Doc:
    if not isinstance(doc, Doc):
        raise TypeError(
            f"Expected a Doc or an iterable of Docs, but found a {type(doc).__name__}. "
            "For a text, pass nlp(text); for a Span, pass its Doc."
        )
    return doc


@cache
def _template() -> Template:
    folder = files(__package__) / "templates"
    css = (folder / "page.css").read_text(encoding="utf-8")
    js = "\n".join((folder / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else printable(str(value)),
    )
    script_hash = b64encode(sha256(js.encode()).digest()).decode()
    environment.globals.update(
        css=Markup(css), js=Markup(js), script_hash=script_hash, groups=GROUPS
    )
    return environment.get_template("page.html")
