"""What the KLUE files share: blocks of rows under a `## id<TAB>sentence` comment."""

from collections.abc import Iterator
from pathlib import Path

from ..errors import FilePath
from ..files import Line, read_blocks


def read_sentences(path: FilePath, encoding: str | None) -> Iterator[tuple[str, list[Line]]]:
    """Yield each sentence's id and rows. A file without id comments has its sentences numbered."""
    heading: Line | None = None
    named = False
    count = 0
    for block in read_blocks(path, encoding):
        rows: list[Line] = []
        for line in block:
            if not line.text.startswith("## "):
                rows.append(line)
            elif rows:
                raise line.error("a comment among a sentence's rows; is a blank line missing?")
            elif _is_heading(line):
                heading = line
        if not rows:
            continue
        if named and heading is None:
            raise rows[0].error("rows with no '## id' line; is there a blank line in a sentence?")
        count += 1
        named = heading is not None
        yield heading.text[3:].split()[0] if heading else f"{Path(path).stem}-{count}", rows
        heading = None


def _is_heading(line: Line) -> bool:
    """The file's opening remarks have tabs too, but several words before the first."""
    name, tab, _ = line.text[3:].partition("\t")
    return bool(tab) and len(name.split()) == 1
