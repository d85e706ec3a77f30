"""Korean entities, parsing, coreference and AMR for spaCy.

spaCy is imported only when it is needed, so that `koref --help` answers at once.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _moved

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

    from .meaning.rewriting import Rewriting

__all__ = ["blank", "explain", "load", "make_dialogue", "rewrite"]

_BUNDLE = Path(__file__).parent / "pretrained" / "pipeline"
_LARGE = _BUNDLE.with_name("large")

_moved.install()


def load(*, size: str = "default", base: str | Path | None = None, **overrides: Any) -> Language:
    """Load a bundled pipeline, with the options of `spacy.load`, which calls this for the default.

    size: "default", or "large", which reads the text with a pretrained transformer as well.
    base: a folder that holds that transformer. Without it, the Hugging Face hub is asked.
    """
    from spacy.util import load_model_from_path

    if size == "large":
        from .large import load_large

        return load_large(_LARGE, _BUNDLE, base, **overrides)
    if size != "default":
        raise ValueError(f"size is 'default' or 'large', not {size!r}.")
    if base is not None:
        raise ValueError("base is the large pipeline's transformer: pass size='large' with it.")
    return load_model_from_path(_BUNDLE, **overrides)


def blank() -> Language:
    """Make a Korean pipeline that has our tokenizer and no components."""
    import spacy

    tokenizer = {"@tokenizers": "spacy_koref.KiwiTokenizer.v1"}
    return spacy.blank("ko", config={"nlp": {"tokenizer": tokenizer}})


def explain(term: str) -> str | None:
    """What a tag, an arc or an entity label means in our pipelines, or None if it is unknown."""
    from .korean.glossary import explain

    return explain(term)


def make_dialogue(nlp: Language, turns: Iterable[tuple[str, str]]) -> Doc:
    """Tokenize (speaker, text) turns into one Doc, a turn to a line. Pass the result to `nlp`."""
    from .annotation import set_speakers

    texts: list[str] = []
    extents, start = [], 0
    for number, turn in enumerate(turns, 1):
        is_pair = isinstance(turn, tuple | list) and len(turn) == 2
        if not (is_pair and all(isinstance(part, str) for part in turn) and turn[0]):
            raise ValueError(f"Turn {number} is not a speaker's name and a text: {turn!r}")
        speaker, text = turn
        texts.append(text)
        extents.append((start, start + len(text), speaker))
        start += len(text) + 1
    doc = nlp.make_doc("\n".join(texts))
    set_speakers(doc, extents)
    return doc


def rewrite(
    doc: Doc,
    *,
    kinds: Collection[str] = ("pronoun", "short_form", "description", "subject"),
    min_confidence: float = 0.65,
    speakers: bool = False,
    quotations: bool = False,
    brackets: bool = False,
) -> Rewriting:
    """Put names into a Doc's sentences, so that each can be understood alone.

    The result has `text`, `sentences` and `changes`. The Doc stays as it is.

    kinds: what to change: 그, 김 대표, 이 회사 and a dropped subject, in that order.
    min_confidence: a place that is less sure than this stays. A wrong name is worse than none.
    speakers: also name the first and second person, dropped or not.
    quotations: also change the mentions in direct quotations.
    brackets: keep the words and add the name, as in 그(김민준)는.
    """
    from .meaning.rewriting import rewrite

    return rewrite(
        doc,
        kinds=kinds,
        min_confidence=min_confidence,
        speakers=speakers,
        quotations=quotations,
        brackets=brackets,
    )
