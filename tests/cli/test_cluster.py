"""`koref analyze --ray`, on a cluster that the test starts on loopback."""

import json
import os
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from spacy_koref.batch.analyzer import Analyzer
from spacy_koref.batch.cluster import _Worker
from spacy_koref.batch.settings import Pipeline, Writing

# In a process of its own, because Ray reads its settings on import and takes over signals.
DRIVER = """
import sys, ray
from spacy_koref.cli import main

ray.init(
    address="local", num_cpus=2, num_gpus=0, resources={"TPU": 0}, include_dashboard=False,
    object_store_memory=200 << 20, _temp_dir=sys.argv[1],
)
assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
sys.exit(main(sys.argv[2:]))
"""


def run_on_a_private_cluster(arguments):
    # Not tmp_path, which is too long for the name of a Unix socket.
    with tempfile.TemporaryDirectory() as home:
        # Without this file Ray asks the clouds' metadata addresses where it runs, even with usage
        # reporting and the dashboard off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        settings = {
            "HOME": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # loopback alone, on Linux too
            "RAY_enable_metrics_collection": "0",
        }
        command = [sys.executable, "-c", DRIVER, home, *arguments]
        return subprocess.run(
            command, env=os.environ | settings, capture_output=True, text=True, timeout=600
        )


@pytest.mark.skipif(not find_spec("ray"), reason="needs the extra `ray`")
def test_a_cluster_that_loses_a_worker_writes_what_one_process_does(analyze, rules, write_jsonl):
    import pyarrow
    from pyarrow import parquet

    Path("in").mkdir()
    texts = [f"김민준은 {number}번 버스로 부산에 갔다. 그는 의사다." for number in range(10)]
    write_jsonl("in/a.jsonl", [*texts[:3], b"{oops", *texts[3:], "중단", "고장", "끝", b"[]"])
    rows = {"id": ["p1", "p2", "p3"], "text": ["서울에 간다.", None, "그는 왔다."]}
    parquet.write_table(pyarrow.table(rows), "in/b.parquet")
    rules.arm("kill")

    options = ["-i", "in", "-o", "out", "--ray", "auto", "--shard-size", "4", "--processes", "1"]
    done = run_on_a_private_cluster(["analyze", *rules.options, *options])

    assert done.returncode == 3, done.stderr
    assert len(set(rules.log("loads"))) == len(rules.log("loads")) == 2  # one, and its successor
    # Before the worker died, again in the batch that then broke, and at last alone.
    assert rules.log("seen").count("10") == 3
    alone = analyze("-i", "in")
    shards = sorted(Path("out").glob("part-*.jsonl"))
    assert len(shards) == 5 and sorted(os.listdir()) == ["in", "out"]
    assert "".join(shard.read_text(encoding="utf8") for shard in shards) == alone.out
    assert json.loads(alone.out.splitlines()[0])["chains"]
    errors = Path("out/_errors.log").read_text(encoding="utf8").splitlines()
    places = {"in/a.jsonl:4", "in/a.jsonl:13", "in/a.jsonl:15", "in/b.parquet:2"}
    assert {error.partition(": ")[0] for error in errors} == places
    assert all(f"koref: {error}\n" in job for error in errors for job in (done.stderr, alone.err))


@pytest.mark.parametrize(("asked", "used"), [(None, None), (0, 0), (3, 0)])
def test_a_worker_takes_the_one_gpu_that_ray_shows_it(asked, used, tmp_path):
    worker = _Worker(Analyzer(Pipeline("blank:xx", gpu_id=asked), Writing()), tmp_path)
    assert worker.analyzer.pipeline == Pipeline("blank:xx", gpu_id=used)


def test_without_ray_the_extra_is_named(analyze, write_jsonl, monkeypatch):
    write_jsonl("in.jsonl", ["서울"])
    monkeypatch.setitem(sys.modules, "ray", None)
    done = analyze("-i", "in.jsonl", "-o", "out", "--ray", "auto")
    assert done.status == 1 and "spacy_koref[ray]" in done.err
