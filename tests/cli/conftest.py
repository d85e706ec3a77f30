import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from spacy.util import import_file

import spacy_koref
from spacy_koref.cli import main

CODE = Path(__file__).with_name("components.py")


@pytest.fixture(scope="session")
def saved_rules(tmp_path_factory):
    """A saved pipeline that needs no training: a few names, and the rules of coreference."""
    folder = tmp_path_factory.mktemp("rules")
    import_file("koref_user_code", CODE)
    nlp = spacy_koref.blank()
    nlp.add_pipe("koref_test_parser", name="parser")
    names = {"PS": [{"TEXT": {"REGEX": "^(김|민|준)+$"}, "OP": "+"}], "LC": [{"TEXT": "부산"}]}
    patterns = [{"label": label, "pattern": pattern} for label, pattern in names.items()]
    nlp.add_pipe("entity_ruler", name="ner").add_patterns(patterns)
    nlp.add_pipe("koref_rule_coref", name="coref")
    nlp.add_pipe("koref_test_trap", name="trap", config={"folder": str(folder)})
    nlp.to_disk(folder / "pipeline")
    nlp.add_pipe("koref_test_references", name="references")
    nlp.to_disk(folder / "with_references")
    return folder


@pytest.fixture
def rules(saved_rules):
    """That pipeline's options, and its component's switches and logs."""
    for file in saved_rules.iterdir():
        if file.is_file():
            file.unlink()
    return SimpleNamespace(
        folder=saved_rules / "pipeline",
        options=["--pipeline", str(saved_rules / "pipeline"), "--code", str(CODE)],
        arm=lambda name: (saved_rules / name).touch(),
        log=lambda name: (saved_rules / name).read_text(encoding="utf8").split(),
    )


@pytest.fixture
def koref(capsys, tmp_path, monkeypatch):
    """Run the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def koref(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as exit:
            status = exit.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return koref


@pytest.fixture
def analyze(koref, rules):
    return lambda *arguments: koref("analyze", *rules.options, *arguments)


@pytest.fixture
def write_jsonl():
    """Write texts with their numbers as ids. Bytes stand in the file as they are."""

    def write_jsonl(path, texts):
        lines = [
            text if isinstance(text, bytes) else json.dumps({"id": id, "text": text}).encode()
            for id, text in enumerate(texts, 1)
        ]
        Path(path).write_bytes(b"\n".join(lines) + b"\n")

    return write_jsonl
