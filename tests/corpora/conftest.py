import gzip
import shutil
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from spacy.vocab import Vocab

from spacy_koref.annotation import get_clusters, get_speakers, set_speakers
from spacy_koref.corpora import FORMATS, read_conllu, write_conll2012, write_jsonlines

SAMPLES = Path(__file__).parents[2] / "assets" / "samples"


@pytest.fixture(scope="session")
def sample_folder():
    return SAMPLES


@pytest.fixture(scope="session")
def describe():
    """Everything that a reader sets on a Doc, in a form that compares."""

    def describe(doc):
        return {
            "id": doc.user_data["id"],
            "text": doc.text,
            "tokens": [(t.text, t.tag_, t.head.i, t.dep_, t.is_sent_start) for t in doc],
            "entities": [(e.start_char, e.end_char, e.label_) for e in doc.ents],
            "chains": [[(m.start_char, m.end_char) for m in c] for c in get_clusters(doc)],
            "speakers": get_speakers(doc),
        }

    return describe


@pytest.fixture
def read(tmp_path):
    """Read a string as a file of the named format, and return its Docs and losses."""

    def read(format, content, **options):
        path = tmp_path / "corpus.txt"
        path.write_text(content, encoding="utf8")
        losses = Counter()
        return list(FORMATS[format](path, Vocab(), losses=losses, **options)), losses

    return read


@pytest.fixture(params=[*FORMATS, "conllu-trees", "koconovel-text"])
def clean_file(request, tmp_path):
    """A format's name, the path that its reader takes, and a file there that a test may rewrite."""
    name, file = request.param, tmp_path / "sample.txt"
    if name.startswith("koconovel"):
        novel = shutil.copytree(SAMPLES / "koconovel/dev/5_The_Orchard", tmp_path / "novel")
        return "koconovel", novel, novel / ("coref.jsonl" if name == "koconovel" else "text.jsonl")
    if name in ("conll2012", "jsonlines"):
        docs = list(read_conllu(SAMPLES / "ecmt/dev.conllu", Vocab()))
        set_speakers(docs[0], [(0, 4, "해설자")])
        docs[0].ents = [docs[0].char_span(0, 4, "PS")]
        (write_conll2012 if name == "conll2012" else write_jsonlines)(docs, file)
    elif name == "wikiextractor":
        file.write_bytes(gzip.decompress((SAMPLES / "kowiki/articles.txt.gz").read_bytes()))
    else:
        sources = {
            "conllu": "ecmt/dev.conllu",
            "conllu-trees": "ud-korean-gsd/dev.conllu",
            "conll2003": "conll2003/dev.txt",
            "modern": "modern/dev/sample.jsonl",
            "penman": "korean-amr/dev.txt",
            "universal-anaphora": "codi-crac/test/light_test.CONLLUA",
        }
        shutil.copyfile(SAMPLES / sources.get(name, f"{name}/dev.tsv"), file)
    return name.removesuffix("-trees"), file, file


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        content = self.server.files.get(self.path)
        if content is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(content) + (content == b"cut")))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        """Keep the server's log out of the output that the tests read."""


@pytest.fixture
def server(monkeypatch):
    """Serves `server.files` by their paths, and logs `server.requests`."""
    monkeypatch.delenv("KOREF_CORPORA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        server.files = {}
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()
