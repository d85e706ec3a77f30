"""Files as people save them and as accidents damage them, to documents. No pipeline runs."""

import csv
import gzip
import io
import json
import random
import tracemalloc
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_koref.batch.documents import read_documents
from spacy_koref.batch.settings import Reading
from spacy_koref.batch.sources import find_sources

ROWS = [("가1", "책"), ("나2", '그는 "안녕; 잘 가", 했다.\n나는 웃었다.'), ("다3", "똠방각하")]
SAVED = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "cp949": lambda text: text.replace("\n", "\r\n").encode("cp949"),
    "utf-16-le": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "nfd": lambda text: unicodedata.normalize("NFD", text).encode(),
    "blank-end": lambda text: (text + "\n \n").encode(),
    "no-last-newline": lambda text: text.rstrip("\n").encode(),
}


def table(rows, delimiter=","):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return out.getvalue()


def jsonl(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Write a file, and return its (id, content) pairs and its errors."""
    monkeypatch.chdir(tmp_path)

    def read(name, content, format=None, **options):
        if content is not None:
            (tmp_path / name).write_bytes(content if type(content) is bytes else content.encode())
        errors = []
        found = read_documents(find_sources([name], format)[0], Reading(**options), errors.append)
        return [document[:2] for document in found], list(map(str, errors))

    return read


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_saved_variant_gives_the_clean_result(read, save):
    fields = {"id_field": "번호", "text_field": "내용"}
    for delimiter in ",;\t":
        content = table([("번호", "내용"), *ROWS], delimiter)
        assert read("a.csv", save(content), **fields) == (ROWS, [])
    content = jsonl({"번호": id, "내용": text} for id, text in ROWS)
    assert read("a.jsonl", save(content), **fields) == (ROWS, [])
    assert read("a.jsonl.gz", gzip.compress(save(content)), **fields) == (ROWS, [])
    content = json.dumps([*map(json.loads, content.splitlines())], ensure_ascii=False, indent=1)
    assert read("a.json", save(content), **fields) == (ROWS, [])
    assert read("a.txt", save("첫 줄.\n\n둘째 줄.\n")) == ([("a.txt", "첫 줄.\n\n둘째 줄.")], [])
    lines = [("a.txt#1", "첫 줄."), ("a.txt#2", "둘째 줄.")]
    assert read("a.txt", save("첫 줄.\n\n둘째 줄.\n"), "lines") == (lines, [])


@pytest.mark.parametrize("encoding", ["utf-8", "cp949", "utf-16"])
@pytest.mark.parametrize("shift", ["", "a", "aa"])
def test_the_sample_may_end_inside_a_character(read, encoding, shift):
    text = shift + "가나다" * 200_000
    assert read("a.txt", text.encode(encoding)) == ([("a.txt", text)], [])


@pytest.mark.parametrize(
    "content",
    [
        "sep=;\n3월 설문\n\n ID ;Text;;\n;;;\n1;서울, 부산;;\n\n2; 대구 \n",
        'id,text\n1,"서울, 부산"\n\ufeffid,text\n2,대구\n',
        "text|note|id\n서울, 부산||1\n대구||2\n",
    ],
    ids=["titles and padding", "joined files", "bars"],
)
def test_a_spreadsheets_layout(read, content):
    assert read("a.csv", content) == ([("1", "서울, 부산"), ("2", "대구")], [])


def test_tables_that_were_written_without_quoting(read):
    text = '"가자" 하고, 그는 말했다'
    assert read("a.tsv", f'id\ttext\n1\t{text}\n2\t"열림\n3\t끝\n')[0] == [
        ("1", text),
        ("2", '"열림'),
        ("3", "끝"),
    ]
    assert read("a.csv", f"text\n{text}\n하나, 둘\n")[0] == [
        ("a.csv#1", text),
        ("a.csv#2", "하나, 둘"),
    ]


@pytest.mark.parametrize("more", ["", "\t5"])
def test_a_stray_quote_swallows_no_row_of_a_tsv(read, more):
    rows = ["id\ttext", '1\t"열림', "2\t가운데", '3\t끝"', '4\t"한\n칸"']
    documents, (error,) = read("a.tsv", "".join(row + more + "\n" for row in rows))
    assert documents == [("2", "가운데"), ("3", '끝"'), ("4", "한\n칸")]
    assert error.startswith("a.tsv:2: a stray quotation mark") and "line 4" in error


@pytest.mark.parametrize("title", ["내용\n", "내용,,\n\n", "내용\n3월 설문\n", ",내용\n"])
@pytest.mark.parametrize("options", [{}, {"id_field": "id"}])
def test_a_title_that_is_the_columns_name_is_not_the_header(read, title, options):
    found = read("a.csv", f"{title}id,내용\n1,가\n", text_field="내용", **options)
    assert found == ([("1", "가")], [])


def test_a_lone_column_may_hold_its_own_name(read):
    documents, _ = read("a.csv", "내용\n내용, 연기 다 좋다\n별로다\n", text_field="내용")
    assert [text for _, text in documents] == ["내용, 연기 다 좋다", "별로다"]


@pytest.mark.parametrize("encoding", ["cp949", "utf-8"])
@pytest.mark.parametrize("count", [1, 300])
def test_a_cut_character_loses_its_row_alone(read, encoding, count):
    cut = "2,잘린 글자".encode(encoding)[:-1] + b"\r\n"
    rest = "3,멀쩡한 글\r\n".encode(encoding) * count
    documents, (error,) = read("a.csv", b"id,text\r\n" + cut + rest)
    assert documents == [("3", "멀쩡한 글")] * count and error.startswith("a.csv:2: not UTF-8")


@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_of_records(read, indent):
    rows = ROWS * 1500  # longer than one piece
    content = json.dumps([{"id": id, "text": text} for id, text in rows], indent=indent)
    assert read("a.json", content) == (rows, [])
    assert read("a.json", " [ ]\n") == ([], [])


@pytest.mark.parametrize(
    ("end", "kept", "cause"),
    [
        ('7,\n{"text": "나"}]', 2, "expected a JSON object, found '7'"),
        ('{"text": 1},\n{"text": "나"}]', 2, "expected text"),
        ('{"text": 나},\n{"text": "다"}]', 1, "invalid JSON, read no further"),
        ("", 1, "the array is not closed"),
    ],
)
def test_a_bad_part_of_an_array_is_located(read, end, kept, cause):
    documents, (error,) = read("a.json", '[\n{"text":\n"가"},\n' + end)
    assert len(documents) == kept and error.startswith("a.json:4: ") and cause in error


@settings(max_examples=60)
@given(st.lists(st.text('가 a,;\t"\n\u2028', min_size=1).map(str.strip)), st.sampled_from(",;\t"))
def test_any_cell_comes_back(tmp_path_factory, texts, delimiter):
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    rows = [(str(id), text) for id, text in enumerate(texts)]
    path.write_text(table([("id", "text"), *rows], delimiter), encoding="utf8")
    found = read_documents(find_sources([str(path)], None)[0], Reading(), pytest.fail)
    assert [document[:2] for document in found] == rows


@pytest.mark.parametrize(
    ("name", "row", "cause"),
    [
        ("a.jsonl", b'{"text": "cut', "invalid JSON"),
        ("a.jsonl", b'["text"]', "one JSON object"),
        ("a.jsonl", b'{"body": "x"}', "no field named 'text' among ['body']"),
        ("a.jsonl", b'{"text": null}', "expected text"),
        ("a.jsonl", b'{"text": "x", "id": []}', "a name or a number"),
        ("a.jsonl", b'{"text": "\\ud83d"}', "surrogates"),
        ("a.jsonl", b'{"text": "\xff\xff"}', "not UTF-8"),
        ("a.jsonl", b"[" * 100_000, "unusable JSON"),
        ("a.jsonl", b'{"id": "long", "text": "123456"}', "5 characters; split it"),
        ("a.csv", b"2,a,b", "expected 2 cells, found 3"),
        ("a.csv", b"2", "expected 2 cells, found 1"),
        ("a.csv", b'2,"open', "not closed"),
        ("a.csv", b"2,\0", "NUL"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_record_is_located_and_the_rest_go_on(read, name, row, cause):
    before, after = {
        "a.jsonl": ('\n{"id": "1", "text": "가"}\n', '\n{"id": "3", "text": "나"}\n'),
        "a.csv": ("id,text\n1,가\n", '\n3,"나"\n'),
    }[name]
    documents, (error,) = read(name, before.encode() + row + after.encode(), max_length=5)
    assert documents == [("1", "가"), ("3", "나")]
    assert error.startswith(f"{name}:3: ") and cause in error


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "번호,내용\n1,가\n", "a.csv:1: no column named 'text' in '번호,내용'"),
        ("a.csv", "text,Text\n가,나\n", "a.csv:1: several columns named 'text'"),
        ("a.json", '{\n "data": []\n}', "a.json:1: no field named 'text' among ['data']"),
        ("a.dat", '[{"text": "가"}]', "a.dat:1: is this JSON"),
        ("a.csv", "text\n가\n".encode("utf-16-le"), "a.csv:1: NUL character"),
        ("a.txt", b"one\ntwo \xff\xff", "a.txt:2: not UTF-8, UTF-16 or CP949"),
        ("a.txt", "가" * 100, "a.txt: the text is over the limit of 9 characters"),
        ("a.txt", "가" + " " * 100 + "나", "a.txt: the text is over the limit"),
        ("a.dat", '{"text": "가"}\n', "a.dat:1: is this JSONL?"),
        ("a.jsonl.gz", gzip.compress(b'{"text": ""}')[:-9], "a.jsonl.gz: Compressed file ended"),
        ("a.parquet", b"PAR1", "a.parquet: Parquet"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_file_gives_one_error(read, name, content, message):
    documents, (error,) = read(name, content, max_length=9)
    assert not documents and error.startswith(message)


def test_another_encoding_can_be_named(read):
    assert read("a.txt", "가 a".encode("utf-16-le"), encoding="utf-16-le")[0] == [("a.txt", "가 a")]


def test_rows_of_one_id_are_a_dialogue(read):
    content = "방,화자,text\n7,민수,안녕\n7,,누구\n7,지아,응\n8,민수,또 봐\n"
    documents, (error,) = read("a.csv", content, id_field="방", speaker_field="화자")
    assert documents == [("7", (("민수", "안녕"), ("지아", "응"))), ("8", (("민수", "또 봐"),))]
    assert error.startswith("a.csv:3: expected a name")
    ((name, turns),), _ = read("a.csv", content, speaker_field="화자")
    assert (name, len(turns)) == ("a.csv", 3)
    documents, errors = read("a.csv", content, id_field="방", speaker_field="화자", max_length=3)
    assert len(documents) == 1 and errors[1].startswith("a.csv:2: the text is over the limit")


def test_a_field_may_hold_the_turns(read):
    content = jsonl([{"id": 1, "말": [{"who": 2, "form": "안녕"}]}, {"id": 2, "말": "안녕"}])
    found = read("a.jsonl", content, turns_field="말", speaker_field="who", text_field="form")
    assert found == ([(1, (("2", "안녕"),))], ["a.jsonl:2: expected a list of objects under '말'"])


def test_parquet(read):
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    texts = pyarrow.array(["가".encode(), None, b"\xff", "나".encode()]).view(pyarrow.string())
    parquet.write_table(pyarrow.table({"id": [1, 2, 3, 4], "text": texts}), "a.parquet")
    documents, errors = read("a.parquet", None)
    assert documents == [(1, "가"), (4, "나")]
    assert [error[:12] for error in errors] == ["a.parquet:2:", "a.parquet:3:"]
    assert "no column named '내용'" in read("a.parquet", None, text_field="내용")[1][0]


def test_a_folder_is_read_in_order_of_name(read, tmp_path):
    names = ["b.TXT", "a/2.txt", unicodedata.normalize("NFD", "글.txt"), ".hidden.txt", "c.hwp"]
    for name in names:
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text("가", encoding="utf8")
    (tmp_path / "in/a/loop").symlink_to(tmp_path / "in")
    (tmp_path / "in/gone.txt").symlink_to("nowhere")
    documents, errors = read("in", None)
    assert [id for id, _ in documents] == ["in/a/2.txt", "in/b.TXT", "in/글.txt"]
    assert errors == ["in/gone.txt: No such file or directory"]
    assert [path.name for path in find_sources(["in"], None)[1]] == ["c.hwp"]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_damaged_bytes_give_located_errors(read, name):
    rows = [(id, f'{id}번 글, "가"') for id in range(6)]
    records = ({"id": id, "text": text} for id, text in rows)
    clean = table([("id", "text"), *rows]) if name == "a.csv" else jsonl(records)
    generator, refused = random.Random(0), 0
    for _ in range(150):
        data = bytearray(clean.encode(generator.choice(["utf8", "cp949", "utf-16"])))
        at = generator.randrange(len(data))
        data[at : at + generator.randrange(4)] = generator.choices(b'\0\n\r",{\\\xff\xea1', k=2)
        documents, errors = read(name, bytes(data))
        assert documents or errors
        assert all(error.split(":")[0] == name and int(error.split(":")[1]) for error in errors)
        json.dumps(documents, ensure_ascii=False).encode()
        refused += bool(errors)
    assert refused > 50


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_memory_does_not_grow_with_the_file(tmp_path, name):
    row = f"{'가' * 5000}\n" if name == "a.csv" else jsonl([{"text": "가" * 5000}])
    (tmp_path / name).write_text("text\n" * (name == "a.csv") + row * 2000, encoding="utf8")
    sources, _ = find_sources([str(tmp_path / name)], None)
    tracemalloc.start()
    count = sum(1 for _ in read_documents(sources, Reading(), pytest.fail))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 2000 and peak < (tmp_path / name).stat().st_size / 3
