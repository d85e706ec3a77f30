"""`koref analyze` as a job: its arguments, outputs, failures and resumption."""

import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from spacy.tokens import DocBin

from spacy_koref.annotation import get_clusters
from spacy_koref.batch import analyzer
from spacy_koref.batch.journal import open_journal
from spacy_koref.cli.arguments import CORPUS_FORMATS
from spacy_koref.corpora import FORMATS, read_conllu

TEXT = "김민준은 부산에서 태어났다. 그는 의사다."
RESOLVED = TEXT.replace("그는", "김민준은")
# Three batches, the last of which can be made to stop the job.
LONG_JOB = [f"{number}번" for number in range(299)] + ["중단"]


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def ids(path):
    return [record["id"] for record in records(Path(path).read_text(encoding="utf8"))]


def chains(doc):
    return [[mention.text for mention in chain] for chain in get_clusters(doc)]


def test_a_text_and_standard_input(analyze, monkeypatch):
    report = analyze(TEXT)
    assert (report.status, report.err) == (0, "")
    assert {"  부산 (LC)", "  김민준 = 그"} <= set(report.out.splitlines())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode("cp949"))))
    assert analyze().out == report.out
    assert analyze(TEXT, "--format", "resolved").out == RESOLVED + "\n"


@pytest.mark.parametrize("name", ["뉴스", "artcles.txt", "내 문서.hwp", "artcles/", "./x", "C:\\x"])
def test_a_files_name_is_not_taken_for_a_text(analyze, name):
    Path("뉴스").mkdir()
    refused = analyze(name)
    assert (refused.status, refused.out) == (2, "") and "put --input before it" in refused.err
    assert records(analyze("-f", "jsonl", "--", name).out)[0]["text"] == name


@pytest.mark.parametrize("text", ["", ".", "남/여", "3/4은 간다.", "가" * 300, "a\0b"])
def test_an_odd_text_is_a_text(analyze, text):
    assert records(analyze(text, "-f", "json").out)[0]["text"] == text


def test_a_folder_keeps_its_order_and_ids(analyze, write_jsonl):
    Path("in").mkdir()
    Path("in/a.txt").write_text(TEXT, encoding="cp949")
    write_jsonl("in/b.jsonl", ["서울\u2028", ""])
    Path("in/c.pdf").touch()
    done = analyze("-i", "in", "-o", "new/out.jsonl")
    assert (done.status, done.out) == (0, "")
    assert "skipping 1 file of other types: 'in/c.pdf'" in done.err and "3 documents" in done.err
    assert ids("new/out.jsonl") == ["in/a.txt", 1, 2] and os.listdir("new") == ["out.jsonl"]
    assert analyze("-i", "in", "-q").out == Path("new/out.jsonl").read_text(encoding="utf8")
    assert analyze("-i", "in", "-f", "resolved").out.startswith(
        f"==> in/a.txt <==\n{RESOLVED}\n\n==> 1 <==\n"
    )
    assert analyze("-i", "in/a.txt", "-f", "resolved").out == RESOLVED + "\n"


def test_speakers_reach_the_resolver(analyze):
    Path("a.csv").write_text("who,text\n민수,나는 의사야.\n지아,너는 바쁘겠다.\n", encoding="utf8")
    (record,) = records(analyze("-i", "a.csv", "--speaker-field", "who").out)
    assert [turn["speaker"] for turn in record["turns"]] == ["민수", "지아"]
    assert [[m["text"] for m in chain["mentions"]] for chain in record["chains"]] == [["나", "너"]]


def test_conllu_docbin_and_html(analyze, write_jsonl, korean):
    write_jsonl("in.jsonl", [TEXT, "<script>alert(1)</script>", TEXT, ""])
    assert "blank documents dropped: 1" in analyze("-i", "in.jsonl", "-o", "out.conllu").err
    assert [analyze("-i", "in.jsonl", "-o", name).status for name in ("a.spacy", "a.html")] == [
        0,
        0,
    ]
    stored = list(DocBin().from_disk("a.spacy").get_docs(korean.vocab))
    for docs in (stored[:3], list(read_conllu("out.conllu", korean.vocab))):
        assert [str(doc.user_data["id"]) for doc in docs] == ["1", "2", "3"]
        assert chains(docs[0]) == chains(docs[2]) == [["김민준", "그"]]
    assert "(d3.e1" in Path("out.conllu").read_text(encoding="utf8")
    page = Path("a.html").read_text(encoding="utf8")
    assert "김민준" in page and "alert" in page and "<script>alert" not in page


def test_shards(analyze, write_jsonl):
    write_jsonl("in.jsonl", ["가"] * 5)
    assert analyze("-i", "in.jsonl", "-o", "out", "--shard-size", 2).status == 0
    assert [ids(path) for path in sorted(Path("out").iterdir())] == [[1, 2], [3, 4], [5]]
    assert "new or empty folder" in analyze("-i", "in.jsonl", "-o", "out", "--shard-size", 2).err


def test_components_are_chosen(analyze):
    (record,) = records(analyze(TEXT + " 고장", "-f", "json", "--components", "ner").out)
    assert record["entities"] and not record["chains"]
    (record,) = records(analyze(TEXT, "-f", "json", "--components", "coref").out)
    assert record["entities"] and record["chains"]


@pytest.mark.parametrize("processes", [1, 2])
def test_bad_records_are_reported_and_the_rest_go_on(analyze, write_jsonl, processes):
    write_jsonl("in.jsonl", ["가", b"{oops", "고장", *LONG_JOB])
    done = analyze("-i", "in.jsonl", "-o", "out.jsonl", "-n", processes)
    assert done.status == 3 and ids("out.jsonl") == [1, *range(4, 304)]
    unread, broken, summary = done.err.splitlines()
    assert unread.startswith("koref: in.jsonl:2: invalid JSON")
    assert "in.jsonl:3: cannot be analysed: RuntimeError('the component broke') (id 3)" in broken
    assert summary.endswith("left out 2 bad records")


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("-i in.jsonl absent.txt", 1, "absent.txt: no such file"),
        ("-i in.jsonl --text-field body", 1, "in.jsonl:1: no field named 'body'"),
        ("-i in.jsonl --max-length 1", 1, "over the limit of 1 characters"),
        ("-i in.jsonl --pipeline no_such_pipeline", 1, "no_such_pipeline"),
        (
            "-i in.jsonl --components nre",
            1,
            "no component 'nre'. It has: parser, ner, coref, trap.",
        ),
        ("-i in.jsonl -f penman", 1, "needs the 'amr' component"),
        ("-i in.jsonl -f penman -n 2", 1, "needs the 'amr' component"),
        ("-i in.jsonl -f resolved --components ner", 1, "which --components lacks"),
        ("-i in.jsonl --encoding klingon", 2, "unknown encoding"),
        ("-i in.jsonl -n 0", 2, "positive"),
        ("-i empty.jsonl", 1, "holds no documents"),
        ("-i .", 1, "The output is also an input, out.jsonl"),
        ("-i in.jsonl -o link.jsonl", 1, "The output is also an input, in.jsonl"),
        ("-i in.jsonl -o out.csv", 2, "Give --format"),
        ("-i in.jsonl -o .", 2, "is a folder"),
        ("서울 -i in.jsonl", 2, "not both"),
        ("서울에 간다", 2, "Put a text in quotes"),
        ("서울 --id-field n", 2, "--id-field is for JSONL"),
        ("서울\udcb1", 1, "wrong encoding"),
        ("서울 --ray auto", 2, "Give them with --input"),
    ],
    ids=ascii,
)
def test_a_failure_names_its_cause_and_changes_no_file(
    analyze, write_jsonl, arguments, status, cause
):
    write_jsonl("in.jsonl", ["서울"])
    Path("link.jsonl").symlink_to("in.jsonl")
    Path("empty.jsonl").touch()
    Path("out.jsonl").write_text("old")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    done = analyze("-o", "out.jsonl", *arguments.split())
    assert done.status == status and cause in done.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_text_over_the_limit_is_refused_before_the_pipeline_loads(analyze):
    done = analyze("가" * 1_000_001, "--pipeline", "no_such_pipeline")
    assert done.status == 1 and "over the limit of 1,000,000 characters" in done.err


def test_a_device_is_written_and_not_replaced(analyze):
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    assert analyze(TEXT, "-o", "pipe", "-f", "resolved").status == 0
    assert os.read(reader, 1000).decode() == RESOLVED + "\n" and Path("pipe").is_fifo()
    os.close(reader)


def test_an_interrupted_job_resumes(analyze, rules, write_jsonl):
    write_jsonl("in.jsonl", LONG_JOB)
    Path("out.conllu").write_text("old")
    rules.arm("interrupt")
    stopped = analyze("-i", "in.jsonl", "-o", "out.conllu")
    assert (stopped.status, stopped.err, Path("out.conllu").read_text()) == (130, "", "old")
    write_jsonl("in.jsonl", ["고친 글", *LONG_JOB[1:]])
    before = len(rules.log("seen"))
    assert "(255 from an earlier run)" in analyze("-i", "in.jsonl", "-o", "out.conllu").err
    assert rules.log("seen")[before:] == ["1", *map(str, range(257, 301))]
    assert sorted(os.listdir()) == ["in.jsonl", "out.conllu"]
    assert Path("out.conllu").read_text("utf8") == analyze("-i", "in.jsonl", "-f", "conllu").out


@pytest.mark.parametrize("change", ["format", "pipeline"])
def test_stale_results_are_not_reused(analyze, rules, write_jsonl, change):
    write_jsonl("in.jsonl", LONG_JOB[170:])
    rules.arm("interrupt")
    assert analyze("-i", "in.jsonl", "-o", "out.jsonl").status == 130
    if change == "pipeline":
        os.utime(rules.folder / "config.cfg", (1, 1))
    done = analyze("-i", "in.jsonl", "-o", "out.jsonl", *["-f", "conllu"] * (change == "format"))
    assert done.err == "koref: wrote 130 documents to out.jsonl\n"


def test_a_dead_worker_ends_the_job(analyze, rules, write_jsonl):
    write_jsonl("in.jsonl", LONG_JOB)
    rules.arm("kill")
    done = analyze("-i", "in.jsonl", "-o", "out.jsonl", "-n", 2)
    assert done.status == 1 and "worker process died" in done.err
    assert not Path("out.jsonl").exists()


def test_two_jobs_cannot_write_one_output(analyze, tmp_path):
    with open_journal(tmp_path / "out.jsonl"):
        assert "Another job is writing" in analyze(TEXT, "-o", "out.jsonl").err


def test_a_full_vocabulary_is_replaced(analyze, rules, write_jsonl, monkeypatch):
    write_jsonl("in.jsonl", LONG_JOB)
    expected = analyze("-i", "in.jsonl").out
    assert len(rules.log("loads")) == 1
    monkeypatch.setattr(analyzer, "MAX_NEW_STRINGS", 100)
    assert analyze("-i", "in.jsonl").out == expected and len(rules.log("loads")) == 4


def test_progress_shows_on_a_terminal_and_controls_do_not(analyze, write_jsonl, monkeypatch):
    write_jsonl("in.jsonl", ["서울\x1b[2J에", "가"])
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "0/2 [" in analyze("-i", "in.jsonl", "-o", "out.jsonl").err
    assert analyze("-i", "in.jsonl", "-o", "out.jsonl", "--quiet").err == ""
    assert "\x1b" in analyze("-i", "in.jsonl", "-f", "resolved").out
    monkeypatch.setattr(sys.stdout.buffer, "isatty", lambda: True)
    assert "\x1b" not in analyze("-i", "in.jsonl", "-f", "resolved").out


@pytest.mark.parametrize(("ending", "status"), [("ctrl-c", 130), ("closed pipe", 141)])
def test_a_real_process_streams_and_ends_quietly(tmp_path, write_jsonl, ending, status):
    write_jsonl(tmp_path / "in.jsonl", ["one two three"] * 20_000)
    arguments = ["analyze", "-i", tmp_path / "in.jsonl", "--pipeline", "blank:xx", "-n", "2"]
    with subprocess.Popen(
        [sys.executable, "-m", "spacy_koref.cli", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as job:
        assert json.loads(job.stdout.readline())["id"] == 1
        if ending == "ctrl-c":
            os.killpg(job.pid, signal.SIGINT)  # the job and its workers, as a terminal does
            job.stdout.read()
        job.stdout.close()
        # Standard error ends only when the workers, which share it, have gone too.
        assert (job.stderr.read(), job.wait()) == (b"", status)


HALF_WRITTEN = """
import os, struct, sys, time
from multiprocessing.connection import Connection
from spacy_koref.batch.settings import Pipeline
from spacy_koref.batch.workers import analyze_all

class Analyzer:
    pipeline = Pipeline()

    def __call__(self, batch):
        def send_half(connection, _):
            connection._send(struct.pack("!i", 99) + b"x")
            open(sys.argv[1], "w").close()
            time.sleep(60)

        Connection._send_bytes = send_half

def work():
    yield [], None
    while not os.path.exists(sys.argv[1]):
        time.sleep(0.05)
    sys.exit(7)

list(analyze_all(Analyzer(), work(), 2))
"""


def test_a_job_ends_though_a_worker_is_halfway_through_a_result(tmp_path):
    command = [sys.executable, "-c", HALF_WRITTEN, tmp_path / "written"]
    done = subprocess.run(command, capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (7, b"")


@pytest.mark.parametrize("arguments", ["--help", "convert --help", "analyze -i absent.txt"])
def test_help_and_mistakes_are_answered_without_spacy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "spacy_koref.cli", *arguments.split()]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "usage: koref" in done.stdout or "absent.txt: no such file" in done.stderr
    assert " argparse\n" in done.stderr and " spacy\n" not in done.stderr


def test_the_help_names_every_corpus_format():
    assert CORPUS_FORMATS.split(", ") == sorted(FORMATS)
