from pathlib import Path

import pytest
import srsly
from weasel.util import load_project_config

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "path",
    [*ROOT.glob("projects/*/project.yml"), ROOT / "benchmarks/project.yml"],
    ids=lambda p: p.parent.name,
)
def test_filling_in_variables_joins_no_items(path):
    """Weasel runs two items of a list together if the first is nothing but a variable."""
    written, filled = srsly.read_yaml(path), load_project_config(path.parent)
    for before, after in zip(written["commands"], filled["commands"], strict=True):
        for key in ("script", "deps", "outputs"):
            assert len(after.get(key, ())) == len(before.get(key, ()))
