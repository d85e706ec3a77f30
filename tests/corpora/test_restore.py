import json
import re
from urllib.parse import quote

import pytest
import srsly

from spacy_koref.corpora.restore import checksum, main

COMMIT = "c" * 40
# Offsets count a byte order mark, both characters of a line end, and decomposed letters.
FILE = "\ufeff머리말\r\n첫 글\r\n\u1100\u1161 끝\r\n둘째 글"
TEXTS = {"one": FILE[6:15], "two": FILE[17:], "three": "셋째 글"}
PATHS = {name: quote(f"/o/r/{COMMIT}/{name}") for name in ("글 #1.md", "b.md")}


def labelled(name, path, start):
    source = {"repository": "o/r", "commit": COMMIT, "path": path, "start": start}
    source |= {"end": start + len(TEXTS[name]), "sha256": checksum(TEXTS[name])}
    return {"id": name, "source": source}


@pytest.fixture
def run(server, tmp_path):
    server.files = dict(zip(PATHS.values(), (FILE.encode(), TEXTS["three"].encode())))
    files = {
        "train/a": [labelled("one", "글 #1.md", 6), {"id": "ours", "text": "우리 글"}],
        "train/b": [labelled("three", "b.md", 0)],
        "dev/a": [labelled("two", "글 #1.md", 17)],
    }
    for name, records in files.items():
        (tmp_path / "labels" / name).parent.mkdir(parents=True, exist_ok=True)
        srsly.write_jsonl(tmp_path / f"labels/{name}.jsonl", records)
    address = f"--server=http://127.0.0.1:{server.server_port}"
    return lambda out="out": main([str(tmp_path / "labels"), str(tmp_path / out), address])


def texts(path):
    return {each["id"]: each["text"] for each in map(json.loads, path.read_bytes().splitlines())}


def test_each_file_is_downloaded_once_and_cut(run, server, tmp_path):
    assert run() == run() == 0
    assert sorted(server.requests) == sorted(PATHS.values())
    assert texts(tmp_path / "out/dev.jsonl") == {"two": "둘째 글"}
    expected = {"one": "첫 글\r\n\u1100\u1161 끝", "ours": "우리 글", "three": "셋째 글"}
    assert texts(tmp_path / "out/train.jsonl") == expected
    (tmp_path / "out/.texts" / checksum("셋째 글")).write_bytes(b"\xff")
    assert run() == 0 and server.requests[2:] == [PATHS["b.md"]]
    assert texts(tmp_path / "out/train.jsonl") == expected


@pytest.mark.parametrize(
    ("served", "message"), [(b"other", "three from .* has checksum"), (None, "cannot download")]
)
def test_a_failure_writes_no_split_and_keeps_what_arrived(
    run, server, tmp_path, capsys, served, message
):
    right, server.files[PATHS["b.md"]] = server.files[PATHS["b.md"]], served
    assert run() == 1 and re.search(message, capsys.readouterr().err)
    assert not list(tmp_path.glob("out/*.jsonl"))
    server.files[PATHS["b.md"]] = right
    assert run() == 0 and server.requests[2:] == [PATHS["b.md"]]


def test_a_local_folder_gives_the_texts_by_id(run, server, tmp_path, monkeypatch, capsys):
    (tmp_path / "local/modern").mkdir(parents=True)
    monkeypatch.setenv("KOREF_CORPORA", str(tmp_path / "local"))

    def run_with(known):
        records = [{"id": name, "text": text} for name, text in known.items()]
        srsly.write_jsonl(tmp_path / "local/modern/any.jsonl", records)
        return run(), capsys.readouterr().err

    assert "lacks the text of 2 documents" in run_with({"one": TEXTS["one"]})[1]
    assert "two from" in run_with(TEXTS | {"two": "딴 글"})[1]
    assert run_with(TEXTS) == (0, "") and not server.requests
    assert texts(tmp_path / "out/train.jsonl")["one"] == TEXTS["one"]


def test_the_samples_bring_their_own_labels(run, sample_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("KOREF_CORPORA", str(sample_folder))
    assert run() == 0
    assert texts(tmp_path / "out/train.jsonl")["sample-train-4"].startswith("물빛군은")


def test_texts_are_not_written_among_the_labels(run, capsys):
    assert run("labels/train") == 1 and "must hold no publisher's text" in capsys.readouterr().err
