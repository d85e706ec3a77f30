"""What `koref analyze` writes: rewritten text, sentences, tables, and JSON's changes."""

import csv
import io
import json
import pickle
from collections import Counter
from pathlib import Path

import pytest
import spacy

import spacy_koref
from spacy_koref.annotation import set_speakers
from spacy_koref.annotation.graphs import Record, set_record
from spacy_koref.batch import cluster
from spacy_koref.batch.analyzer import Analyzer
from spacy_koref.batch.documents import Document
from spacy_koref.batch.loading import load_pipeline
from spacy_koref.batch.settings import OUTPUT_FORMATS, REWRITING_KINDS, Pipeline, Writing
from spacy_koref.batch.spreadsheets import MAX_CELL, to_csv
from spacy_koref.corpora import format_penman
from spacy_koref.meaning.rewriting import KINDS

TEXT = "김민준은 “좋다”고 말했다.\n\n그는 밥을 먹지 않았다. 부산으로 떠났다."
ALONE = ["김민준은 “좋다”고 말했다.", "김민준은 밥을 먹지 않았다.", "김민준은 부산으로 떠났다."]
REWRITTEN = "{}\n\n{} {}".format(*ALONE)
NEW_FORMATS = ["rewritten", "sentences", "clauses", "quotes"]


@pytest.fixture
def pipeline(rules):
    return rules.folder.with_name("with_references")


@pytest.fixture
def run(analyze, pipeline):
    return lambda *arguments: analyze("--pipeline", pipeline, *arguments)


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def rows(text):
    assert text.startswith("\ufeffid,") and text.endswith("\r\n")
    return list(csv.DictReader(io.StringIO(text[1:], newline="")))


def check_changes(changes, old, new):
    for change in changes:
        assert old[change["start"] : change["end"]] == change["text"]
        assert new[change["new_start"] : change["new_end"]] == change["new_text"]
    return [(change["text"], change["new_text"]) for change in changes]


@pytest.mark.parametrize(
    ("options", "ending"),
    [
        ("", "김민준은 밥을 먹지 않았다. 김민준은 부산으로 떠났다."),
        ("--kinds subject", "그는 밥을 먹지 않았다. 김민준은 부산으로 떠났다."),
        ("--min-confidence 0.9", "김민준은 밥을 먹지 않았다. 부산으로 떠났다."),
        ("--brackets", "그(김민준)는 밥을 먹지 않았다. (김민준은) 부산으로 떠났다."),
    ],
)
def test_rewritten_text(run, options, ending):
    assert run(TEXT, "-f", "rewritten", *options.split()).out == f"{ALONE[0]}\n\n{ending}\n"


def test_a_line_for_each_sentence(run, write_jsonl):
    write_jsonl("in.jsonl", [" ", TEXT])
    lines = records(run("-i", "in.jsonl", "-f", "sentences").out)
    assert [(line["id"], line["sentence"]) for line in lines] == [(2, 0), (2, 1), (2, 2)]
    assert [line["rewritten_text"] for line in lines] == ALONE
    assert all(TEXT[line["start"] : line["end"]] == line["text"] for line in lines)
    changes = [check_changes(line["changes"], TEXT, line["rewritten_text"]) for line in lines]
    assert changes == [[], [("그는", "김민준은")], [("", "김민준은 ")]]


def test_json_has_changes_names_and_clauses(run):
    (record,) = records(run(TEXT, "-f", "json").out)
    assert record["rewritten_text"] == REWRITTEN
    assert len(check_changes(record["changes"], TEXT, REWRITTEN)) == 2
    assert [change["kind"] for change in record["changes"]] == ["pronoun", "subject"]
    replaced = check_changes(record["resolved_mentions"], TEXT, record["resolved_text"])
    assert replaced == [("그는", "김민준은")]
    (chain,) = record["chains"]
    assert (chain["name"], chain["speaker"]) == ("김민준", None)
    assert [mention["confidence"] for mention in chain["mentions"]] == [None, None]
    (ate,) = [clause for clause in record["clauses"] if clause["lemma"] == "먹다"]
    assert (ate["text"], ate["is_negated"], ate["mood"]) == ("먹지 않았다", True, "stated")
    assert (ate["subject"]["name"], ate["subject"]["span"]["text"]) == ("김민준", "그")
    assert record["arcs"][-1]["dictionary_form"] == "떠나다"


def test_the_table_of_clauses(run):
    *_, ate, left = rows(run(TEXT, "-f", "clauses").out)
    columns = ["sentence", "subject", "lemma", "object", "others", "is_negated"]
    assert [ate[name] for name in columns] == ["1", "김민준", "먹다", "밥", "", "True"]
    assert [left[name] for name in columns] == ["2", "김민준", "떠나다", "", "부산 (으로)", "False"]
    assert (ate["subject_is_dropped"], left["subject_is_dropped"]) == ("False", "True")
    assert TEXT[int(ate["start"]) : int(ate["end"])] == ate["predicate"] == "먹지 않았다"
    assert ate["sentence_text"] == "그는 밥을 먹지 않았다."


def test_the_table_of_quotations(run):
    Path("in.jsonl").write_text(json.dumps({"id": "=1+1", "text": TEXT}))
    (row,) = rows(run("-i", "in.jsonl", "-f", "quotes").out)
    assert list(row.values()) == ["'=1+1", "0", "", "김민준", "“좋다”", "0.8", "김민준", "5", "9"]
    assert rows(run("서울에 간다.", "-f", "quotes").out) == []


@pytest.mark.parametrize("cell", ["=A1", "+82", "-3", -3, "@a", " =A1", "\t1", "\r1", "＝A1"])
def test_a_formula_stays_text(cell):
    text = to_csv([[cell, 'a,"b"\n=c']], Counter()).decode()
    assert list(csv.reader(io.StringIO(text, newline=""))) == [[f"'{cell}", 'a,"b"\n=c']]


def test_a_cell_that_excel_would_spill_is_cut_and_counted():
    losses = Counter()
    whole, cut = to_csv([["가" * MAX_CELL], ["😀" * MAX_CELL]], losses).decode().split()
    assert (whole, cut) == ("가" * MAX_CELL, "😀" * (MAX_CELL // 2) + "…") and losses.total() == 1


def test_a_dialogue_keeps_its_speakers(run):
    turns = ["민수,김민준이 왔어. ", "지아,", '지아,"그는 의사야.\n민수: 아니"', "민수,“좋다”"]
    Path("a.csv").write_text("\n".join(["who,text", *turns]), encoding="utf8")

    def output(format):
        return run("-i", "a.csv", "--speaker-field", "who", "-f", format).out

    lines = "민수: 김민준이 왔어.\n지아: 김민준은 의사야.\n  민수: 아니\n민수: “좋다”\n"
    assert output("resolved") == output("rewritten") == f"==> a.csv <==\n{lines}\n"
    assert "Turns\n  민수: 김민준이 왔어.\n" in output("text")
    speakers = {line["text"][:2]: line["speaker"] for line in records(output("sentences"))}
    assert (speakers["김민"], speakers["그는"], speakers["“좋"]) == ("민수", "지아", "민수")
    assert [row["turn_speaker"] for row in rows(output("clauses"))][:2] == ["민수", "지아"]
    assert [row["turn_speaker"] for row in rows(output("quotes"))] == ["민수"]


def test_a_graph_keeps_its_speaker(korean):
    doc = korean("간다.")
    set_record(doc[:], Record("(g / 가-01)", "parsed"))
    assert "::speaker" not in format_penman(doc)
    set_speakers(doc, [(0, 3, "김\n민수")])
    assert "# ::speaker 김 민수\n" in format_penman(doc)


@pytest.mark.parametrize("format", NEW_FORMATS)
def test_a_job_resumes_in_two_processes_into_shards(run, rules, write_jsonl, format):
    write_jsonl("in.jsonl", [TEXT, *[""] * 127, "중단", TEXT])
    job = ["-i", "in.jsonl", "-f", format]
    rules.arm("interrupt")
    assert run(*job, "-o", "out", "--shard-size", 100).status == 130
    assert "(128 from an earlier run)" in run(*job, "-o", "out", "--shard-size", 100, "-n", 2).err
    shards = sorted(Path("out").glob(f"*{OUTPUT_FORMATS[format]}"))
    first, second = (path.read_bytes().decode() for path in shards)
    whole = run(*job).out
    assert "김민준" in first and "김민준" in second
    if OUTPUT_FORMATS[format] == ".csv":
        assert rows(first) + rows(second) == rows(whole)
    else:
        assert first + second == whole


@pytest.mark.parametrize("format", NEW_FORMATS)
def test_rays_worker_writes_what_one_process_does(run, pipeline, tmp_path, format):
    analyzer = pickle.loads(pickle.dumps(Analyzer(Pipeline(str(pipeline)), Writing(format))))
    shard = cluster._Shard("part", [(1, Document(None, TEXT, "TEXT"))], [])
    (summary,) = cluster._Worker(analyzer, tmp_path)({"shard": [pickle.dumps(shard)]})["summary"]
    written = (tmp_path / json.loads(summary)["key"]).read_bytes()
    assert written.decode() == run(TEXT, "-f", format).out


def test_results_of_other_options_are_not_reused():
    analyzers = [
        Analyzer(Pipeline("blank:xx", threshold=threshold), Writing("sentences", False, options))
        for threshold in (None, 0.0, 0.5)
        for options in ({}, {"brackets": True}, {"min_confidence": 0.0})
    ]
    assert len({each.key((1, Document(1, TEXT, ""))) for each in analyzers}) == 9


@pytest.mark.parametrize("factory", ["koref_coref", "koref_mention_pair"])
def test_the_threshold_reaches_the_resolver_by_any_name(factory, monkeypatch):
    nlp = spacy_koref.blank()
    resolver = nlp.add_pipe(factory, name="links")
    monkeypatch.setattr(spacy, "load", lambda name, exclude: nlp)
    load_pipeline(Pipeline("own", threshold=0.0))
    assert resolver.threshold == 0


def test_a_higher_threshold_gives_fewer_links(koref):
    text = "김민준은 부산에서 태어났다. 그는 의사다."
    assert koref("analyze", text, "-f", "resolved", "--threshold", 1).out == text + "\n"


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("-o out.csv", 2, "Give --format clauses or quotes"),
        ("-o out.xlsx -f clauses", 2, "Name it out.csv"),
        ("-f resolved --brackets", 2, "--brackets is for --format rewritten"),
        ("-f rewritten --kinds verb", 2, "some of pronoun"),
        ("--threshold nan", 2, "from 0 to 1"),
        ("--threshold 0.5", 1, "this job runs none"),
        ("-f quotes", 1, "a resolver that finds quotations"),
        ("-f sentences --components ner", 1, "needs the 'coref' component"),
        ("-f clauses --components ner", 1, "needs the 'parser' component"),
    ],
)
def test_a_mistake_names_its_cause(analyze, arguments, status, cause):
    done = analyze(TEXT, *arguments.split())
    assert (done.status, done.out) == (status, "") and cause in done.err


def test_the_help_names_every_kind_of_change():
    assert REWRITING_KINDS == KINDS
