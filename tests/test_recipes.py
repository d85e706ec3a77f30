"""docs/recipes.md, followed from top to bottom."""

import re
import shlex
from pathlib import Path

import networkx as nx

from spacy_koref.cli import main


def test_the_recipes_print_what_the_page_shows(repository, tmp_path, monkeypatch, capsys):
    (tmp_path / "assets").symlink_to(repository / "assets")
    monkeypatch.chdir(tmp_path)
    page, namespace = (repository / "docs/recipes.md").read_text(encoding="utf8"), {}
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", page, re.S | re.M):
        if language == "sh":
            assert main(shlex.split(block)[1:]) == 0
        elif language == "python":
            exec(block, namespace)
        else:
            assert capsys.readouterr().out == block
    types = dict(nx.read_graphml(Path("people.graphml")).nodes(data="type"))
    assert types == {"김민준": "PS", "이서연": "PS", "한빛전자": "OG"}
    assert len(list(namespace["chunks"](namespace["read_jsonl"]("sentences.jsonl")))) == 2
