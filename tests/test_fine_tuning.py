"""Follows docs/fine-tuning.md, block by block."""

import importlib
import os
import re
import shlex
import subprocess
import sys

import spacy

TEXT = "정도윤 교수는 2020년에 대구로 갔다. 그는 한빛은행에서 일한다."


def test_the_guide(repository, bundle, tmp_path, monkeypatch, capsys):
    (tmp_path / "configs").symlink_to(repository / "configs")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "installed")
    environment = {**os.environ, "PIP_TARGET": str(tmp_path / "installed"), "PIP_NO_DEPS": "1"}
    page = (repository / "docs/fine-tuning.md").read_text(encoding="utf8")
    namespace, printed = {}, None
    for language, block in re.findall(r"(?sm)^```(\w+)\n(.*?)^```", page):
        if language == "python":
            importlib.invalidate_caches()
            exec(block, namespace)
            printed = capsys.readouterr().out
        elif language == "text":
            assert printed == block
        else:
            for program, *arguments in map(shlex.split, block.splitlines()):
                if arguments[-2:] == ["install", "build"]:  # the dev extra has it
                    continue
                command = [sys.executable if program == "python" else program, *arguments]
                subprocess.run(command, check=True, env=environment if "pip" in command else None)

    tuned = spacy.load("tuned/model-best")
    for name in ("tok2vec", "parser", "mentions", "coref", "amr"):
        assert tuned.get_pipe(name).model.to_bytes() == bundle.get_pipe(name).model.to_bytes()
    before, after = bundle(TEXT), tuned(TEXT)
    assert [(t.dep_, t.ent_type_) for t in after] == [(t.dep_, t.ent_type_) for t in before]
    assert after._.resolved_text == before._.resolved_text != TEXT
