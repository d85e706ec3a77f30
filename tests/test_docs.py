"""The docs' Python examples run, and their links lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [
    *sorted(ROOT.glob("README*.md")),
    *sorted(ROOT.glob("docs/*.md")),
    ROOT / "spacy_koref/pretrained/MODEL_CARD.md",
]
# A `text` block that follows an example is what the example prints.
EXAMPLE = re.compile(
    r"(?<!<!-- not run -->\n)^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.S | re.M
)
# These have tests of their own.
FOLLOWED_ELSEWHERE = {"formats.md", "fine-tuning.md", "recipes.md"}
WITH_EXAMPLES = [
    page
    for page in PAGES
    if page.name not in FOLLOWED_ELSEWHERE and EXAMPLE.search(page.read_text(encoding="utf8"))
]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples_run_and_print_what_the_page_shows(page, tmp_path, monkeypatch, capsys):
    for folder in ("assets", "configs"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for code, shown in EXAMPLE.findall(page.read_text(encoding="utf8")):
        exec(compile(code, page.name, "exec"), namespace)
        printed = capsys.readouterr().out
        assert printed == shown or not shown


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf8"), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
