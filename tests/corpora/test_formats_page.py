import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_examples_run_in_order(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    page = (ROOT / "docs" / "formats.md").read_text(encoding="utf8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    printed = capsys.readouterr().out.strip()
    assert printed and f"# {printed}" in page
