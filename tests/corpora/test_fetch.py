import gzip
import json
import re
from pathlib import Path

import pytest

from spacy_koref.corpora.fetch import blob_id, main, read_sources

COMMIT = "c" * 40


def article(number):
    return f'<doc id="{number}" url="u" title="글">\n글\n\n본문 {number}\n\n</doc>\n'.encode()


@pytest.fixture
def run(server, tmp_path):
    served = {
        "a%20b.tsv": b"train",
        "dev.tsv": b"dev",
        "wiki_1": article(1) + article(2),
        "wiki_2": article(3).replace(b"\n", b"\r\n"),
    }
    server.files = {f"/{COMMIT}/{path}": content for path, content in served.items()}
    origin = {"url": f"http://127.0.0.1:{server.server_port}", "commit": COMMIT}
    tiny = [
        {"path": "train/a.tsv", "from": ["a b.tsv"], "blob": blob_id(b"train")},
        {"path": "dev.tsv", "from": ["dev.tsv"], "blob": blob_id(b"dev")},
    ]
    wiki = {"path": "articles.txt.gz", "from": ["wiki_1", "wiki_2"], "articles": "ids.txt"}
    wiki["blob"] = blob_id(article(1) + article(3))
    sources = {"tiny": origin | {"files": tiny}, "wiki": origin | {"files": [wiki]}}
    (tmp_path / "ids.txt").write_text("1 3\n")
    (tmp_path / "sources.json").write_text(json.dumps(sources))
    return lambda *names: main([str(tmp_path / "sources.json"), str(tmp_path / "out"), *names])


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".fetched")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_blob_ids_are_gits():
    assert blob_id(b"hello\n") == "ce013625030ba8dba906f756967f9e9ca394464a"


def test_files_are_fetched_once_and_again_when_damaged(run, server, tmp_path):
    assert run() == 0
    files = contents(tmp_path / "out")
    assert gzip.decompress(files.pop("wiki/articles.txt.gz")) == article(1) + article(3)
    assert files == {"tiny/train/a.tsv": b"train", "tiny/dev.tsv": b"dev"}
    server.requests.clear()
    (tmp_path / "out/tiny/dev.tsv").write_bytes(b"edited")
    assert run() == 0
    assert server.requests == [f"/{COMMIT}/dev.tsv"]
    assert (tmp_path / "out/tiny/dev.tsv").read_bytes() == b"dev"


@pytest.mark.parametrize(
    ("name", "path", "served", "message"),
    [
        ("tiny", "dev.tsv", b"other", "has blob id"),
        ("tiny", "dev.tsv", None, "cannot download .*404"),
        ("tiny", "dev.tsv", b"cut", "cannot download .*IncompleteRead"),
        ("wiki", "wiki_2", article(4), "1 listed articles are missing"),
        ("wiki", "wiki_2", article(3).replace(b" 3\n", b" 4\n"), "has blob id"),
    ],
)
def test_a_failure_exits_1_and_leaves_nothing(
    run, server, tmp_path, capsys, name, path, served, message
):
    server.files[f"/{COMMIT}/{path}"] = served
    assert run(name) == 1
    assert re.search(message, capsys.readouterr().err)
    assert list((tmp_path / "out").iterdir()) == []


def test_an_unknown_name_lists_the_known(run, capsys):
    assert run("klue") == 1
    assert "it has tiny, wiki" in capsys.readouterr().err


def test_a_local_folder_replaces_the_network(run, server, tmp_path, monkeypatch, capsys):
    (tmp_path / "local/tiny").mkdir(parents=True)
    (tmp_path / "local/tiny/mine.tsv").write_bytes(b"mine")
    monkeypatch.setenv("KOREF_CORPORA", "local")
    monkeypatch.setenv("PWD", str(tmp_path))
    assert run("tiny") == 0
    assert contents(tmp_path / "out") == {"tiny/mine.tsv": b"mine"}
    assert run("wiki") == 1
    assert "has no wiki folder" in capsys.readouterr().err
    monkeypatch.setenv("KOREF_CORPORA", str(tmp_path / "absent"))
    assert run("tiny") == 1
    assert server.requests == []

    # A later download must not be mixed with the copy, nor remove what the user put there.
    (tmp_path / "out/tiny/notes.txt").write_bytes(b"notes")
    monkeypatch.delenv("KOREF_CORPORA")
    assert run("tiny") == 0
    assert set(contents(tmp_path / "out/tiny")) == {"train/a.tsv", "dev.tsv", "notes.txt"}


def test_the_projects_sources_are_pinned():
    corpora = read_sources(Path(__file__).parents[2] / "projects" / "sources.json")
    assert {"klue-ner", "ecmt", "conll2003", "codi-crac"} < set(corpora)
    for file in (file for files in corpora.values() for file in files):
        assert re.fullmatch("[0-9a-f]{40}", file.blob)
        assert all(re.match("https://.+/[0-9a-f]{40}/", url) for url in file.urls)
        assert file.articles is None or file.articles.is_file()
