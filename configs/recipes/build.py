"""Write every training config from the recipes in this folder: python configs/recipes/build.py

A recipe is config text under a `== NAME` line. A name that ends in `.cfg` is a file to write, and
the comment that opens its recipe heads that file. Any other name is a part for recipes to use.

    + PART [WORD]      takes in a part, with WORD for each % in it
    - SECTION[.KEY]    takes out a section with all that is under it, or one setting

A setting goes into the section last named, in a part too, and replaces an earlier value. A comment
stays with the section or setting below it.
"""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
ROOT = FOLDER.parents[1]
NOTICE = "# Written by configs/recipes/build.py. A copy of this file needs nothing else."
ORDER = ["paths", "vars", "system", "nlp", "components", "corpora", "training", "initialize"]

# For each section, the lines of its heading (under "") and of each setting.
Sections = dict[str, dict[str, list[str]]]


def read_recipes() -> dict[str, list[str]]:
    recipes: dict[str, list[str]] = {}
    for path in sorted(FOLDER.glob("*.recipes")):
        for block in re.split(r"(?m)^== ", path.read_text(encoding="utf8"))[1:]:
            name, *lines = filter(None, block.splitlines())
            if recipes.setdefault(name, lines) is not lines:
                raise SystemExit(f"error: there are two recipes for {name}")
    return recipes


def with_parts(lines: list[str], recipes: dict[str, list[str]]) -> Iterator[str]:
    for line in lines:
        if not line.startswith("+ "):
            yield line
            continue
        name, _, word = line[2:].partition(" ")
        if name not in recipes:
            raise SystemExit(f"error: there is no part called {name}")
        yield from with_parts([each.replace("%", word) for each in recipes[name]], recipes)


def take_out(name: str, sections: Sections) -> None:
    parent, _, key = name.rpartition(".")
    if name in sections:
        for section in [each for each in sections if f"{each}.".startswith(f"{name}.")]:
            del sections[section]
    elif sections.get(parent, {}).pop(key, None) is None:
        raise SystemExit(f"error: there is no {name} to take out")


def sections_of(lines: Iterator[str]) -> Sections:
    sections: Sections = {}
    comments: list[str] = []
    for line in lines:
        if line.startswith("#"):
            comments.append(line)
            continue
        if line.startswith("- "):
            take_out(line[2:], sections)
        elif line.startswith("["):
            section = sections.setdefault(line.strip("[]"), {"": [line]})
            section[""][:0] = comments
        else:
            key = line.partition(" = ")[0]
            section[key] = [*(comments or section.get(key, [])[:-1]), line]
        comments = []
    return sections


def as_text(sections: Sections, name: str) -> Iterator[str]:
    """A section, and then those under it."""
    yield "\n".join(line for lines in sections[name].values() for line in lines)
    for inner in sections:
        if inner.rpartition(".")[0] == name:
            yield from as_text(sections, inner)


def build(name: str, recipes: dict[str, list[str]]) -> str:
    heading = list(takewhile(lambda line: line.startswith("#"), recipes[name]))
    sections = sections_of(with_parts(recipes[name][len(heading) :], recipes))
    blocks = [block for top in ORDER if top in sections for block in as_text(sections, top)]
    if len(blocks) < len(sections):
        raise SystemExit(f"error: {name} has a section that is under no other, and not in ORDER")
    return "\n\n".join(["\n".join([*heading, NOTICE]), *blocks]) + "\n"


def build_all() -> dict[Path, str]:
    recipes = read_recipes()
    return {ROOT / name: build(name, recipes) for name in recipes if name.endswith(".cfg")}


if __name__ == "__main__":
    for path, text in build_all().items():
        path.write_text(text, encoding="utf8")
