"""Every reader against files as people save them, and as accidents damage them."""

import pickle
import random
import unicodedata
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_koref.corpora import FORMATS, CorpusError
from spacy_koref.corpora.files import decode, read_text, write_text

SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "cp949": lambda text: text.encode("cp949"),
    "utf-16-le": lambda text: ("\ufeff" + text).encode("utf-16-le"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "nfd": lambda text: unicodedata.normalize("NFD", text).encode(),
    "blank-rows": lambda text: ("\n" + text.replace("\n\n", "\n\t\n \n\n") + "\n\n").encode(),
    "no-last-newline": lambda text: text.rstrip("\n").encode(),
}
DEBRIS = [*'\t\n ()|[]{}",-_=#*0179\\\0', "", "99999999999999999999", "-1", "null", "\\ud800", "²"]


@pytest.mark.parametrize("saved", SAVED)
def test_a_saved_variant_gives_the_clean_result(clean_file, describe, saved):
    name, path, file = clean_file
    clean = [describe(doc) for doc in FORMATS[name](path, Vocab())]
    file.write_bytes(SAVED[saved](file.read_text(encoding="utf8")))
    assert clean
    assert [describe(doc) for doc in FORMATS[name](path, Vocab())] == clean


def damage(text, generator):
    lines = text.split("\n")
    line, other = generator.randrange(len(lines)), generator.randrange(len(lines))
    kind = generator.randrange(8)
    if kind == 0:
        del lines[line]
    elif kind == 1:
        lines.insert(other, lines[line])
    elif kind == 2:
        return text[: generator.randrange(len(text) + 1)]
    elif kind in (3, 4):
        separator = "\t" if "\t" in lines[line] else '"'
        cells = lines[line].split(separator)
        cells[generator.randrange(len(cells))] = generator.choice(DEBRIS + cells)
        lines[line] = separator.join(cells)
    else:
        at = generator.randrange(len(text) + 1)
        return text[:at] + generator.choice(DEBRIS) + text[at + generator.randrange(3) :]
    return "\n".join(lines)


def test_a_damaged_file_is_read_or_gives_a_located_error(clean_file):
    name, path, file = clean_file
    clean, vocab, generator = file.read_text(encoding="utf8"), Vocab(), random.Random(0)
    refused = 0
    for _ in range(250):
        text = clean
        for _ in range(generator.randint(1, 3)):
            text = damage(text, generator)
        file.write_text(text, encoding="utf8")
        try:
            DocBin(store_user_data=True, docs=FORMATS[name](path, vocab, losses=Counter()))
        except CorpusError as error:
            assert error.line >= 1
            assert str(error).startswith(str(file.parent))
            assert f":{error.line}: {error.cause}" in str(error)
            refused += 1
    assert refused > 20


def test_bytes_that_are_not_text_are_refused_by_name(clean_file):
    name, path, file = clean_file
    file.write_bytes(b"\x89PNG\xff\xff\x80" * 9)
    with pytest.raises(CorpusError, match=f"{file.name}:1: not UTF-8, UTF-16 or CP949"):
        list(FORMATS[name](path, Vocab()))


@pytest.mark.parametrize("name", FORMATS)
def test_a_missing_file_is_named(name, tmp_path):
    with pytest.raises(CorpusError, match="absent"):
        list(FORMATS[name](tmp_path / "absent", Vocab()))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("가각힣김민준책é·°«ñ \t\nB-O_1", max_size=12))
def test_utf8_is_never_taken_for_cp949(text):
    assert decode(f"# {text}".encode()) == f"# {text}"


def test_an_explicit_encoding_is_used_and_its_failure_is_located(tmp_path):
    path = tmp_path / "german.txt"
    path.write_bytes("eins\nKöln\n".encode("latin-1"))
    assert read_text(path, "latin-1") == "eins\nKöln\n"
    with pytest.raises(CorpusError, match="german.txt:2: not utf-8 text"):
        read_text(path, "utf-8")
    with pytest.raises(CorpusError, match="unknown encoding"):
        read_text(path, "klingon")


def test_pasted_nfd_hangul_is_composed_and_compatibility_hanja_is_kept(tmp_path):
    path = tmp_path / "hanja.txt"
    path.write_text("\uf9e1 선" + unicodedata.normalize("NFD", "생"), encoding="utf8")
    assert read_text(path) == "\uf9e1 선생"


def test_a_cut_gzip_file_is_refused(sample_folder, tmp_path):
    path = tmp_path / "articles.txt.gz"
    path.write_bytes((sample_folder / "kowiki/articles.txt.gz").read_bytes()[:100])
    with pytest.raises(CorpusError, match="articles.txt.gz: Compressed file ended"):
        read_text(path)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("old")
    with pytest.raises(ZeroDivisionError):
        write_text((str(1 / n) for n in (1, 0)), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_the_error_crosses_processes():
    assert str(pickle.loads(pickle.dumps(CorpusError("a.tsv", 3, "why")))) == "a.tsv:3: why"
