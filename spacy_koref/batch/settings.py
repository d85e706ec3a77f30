"""A job's options as plain data, which can be sent to a worker."""

from dataclasses import dataclass, field
from typing import Any

MAX_LENGTH = 1_000_000
SIZES = ("default", "large")
# Each output format with the suffix of its files.
OUTPUT_FORMATS = {
    "text": ".txt",
    "json": ".jsonl",
    "conllu": ".conllu",
    "penman": ".amr",
    "docbin": ".spacy",
    "resolved": ".txt",
    "html": ".html",
    "rewritten": ".txt",
    "sentences": ".jsonl",
    "clauses": ".csv",
    "quotes": ".csv",
}
REWRITING_FORMATS = ("rewritten", "sentences", "json")
# Those of `rewrite`, which cannot be imported without spaCy.
REWRITING_KINDS = ("pronoun", "short_form", "description", "subject")


@dataclass(frozen=True)
class Reading:
    """How files become documents. With no `id_field`, "id" is used where there is one."""

    text_field: str = "text"
    id_field: str | None = None
    speaker_field: str | None = None
    turns_field: str | None = None
    encoding: str | None = None
    max_length: int = MAX_LENGTH

    @property
    def required_fields(self) -> list[str]:
        fields = [self.turns_field] if self.turns_field else [self.text_field, self.speaker_field]
        return [field for field in [*fields, self.id_field] if field]

    @property
    def max_row_length(self) -> int:
        """Room for other fields, and for a text that is decomposed and escaped."""
        return 20 * max(self.max_length, MAX_LENGTH)


@dataclass(frozen=True)
class Pipeline:
    """Which pipeline to load and how. `code` is a Python file that registers components.

    `threshold` takes the place of the resolver's own. `size` and `base` are those of `load`.
    """

    name: str = "spacy_koref"
    components: tuple[str, ...] | None = None
    code: str | None = None
    gpu_id: int | None = None
    threshold: float | None = None
    size: str = "default"
    base: str | None = None


@dataclass(frozen=True)
class Writing:
    """`headings` puts each document's id above it, in the formats that have no place for one.

    `rewriting` holds options of `rewrite`. The keys in saved journals were made from the repr.
    """

    format: str = "json"
    headings: bool = False
    rewriting: dict[str, Any] = field(default_factory=dict, repr=False)
