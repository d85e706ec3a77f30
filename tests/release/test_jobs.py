"""Jobs that 0.1.0 left unfinished, after 128 of 130 documents, with `--pipeline blank:xx`."""

import json
import os
import shutil
from pathlib import Path

import pytest

from spacy_koref.batch import loading
from spacy_koref.cli import main

UNFINISHED = Path(__file__).parent / "0.1.0" / "unfinished.zip"


@pytest.mark.parametrize(
    ("output", "version", "is_reused"),
    [("out.conllu", "0.1.0", True), ("out.conllu", "9", False), ("out.jsonl", "0.1.0", False)],
)
def test_a_job_ends_as_a_new_one_would(output, version, is_reused, tmp_path, monkeypatch, capsys):
    shutil.unpack_archive(UNFINISHED, tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(loading, "version", lambda package: version)
    lines = [json.dumps({"id": number, "text": "one two"}) for number in range(1, 131)]
    Path("in.jsonl").write_text("\n".join(lines))
    command = ["analyze", "--pipeline", "blank:xx", "-i", "in.jsonl", "-o"]
    assert main([*command, output]) == 0
    assert ("128 from an earlier run" in capsys.readouterr().err) == is_reused
    assert f".{output}.unfinished" not in os.listdir()
    assert main([*command, f"new-{output}"]) == 0
    assert Path(output).read_bytes() == Path(f"new-{output}").read_bytes()
