"""What a user is told when the journal fails."""

import pytest

from spacy_koref.batch.analyzer import Result
from spacy_koref.batch.journal import open_journal, work_folder


def test_a_full_disk_keeps_the_work_and_advises_a_rerun(tmp_path):
    output, result = tmp_path / "out.jsonl", Result(b"done", {})
    with pytest.raises(ValueError, match="same command") as caught, open_journal(output) as journal:
        journal.add([(b"first", result)])
        journal._database.execute("PRAGMA max_page_count = 1")
        journal.add([(bytes(100_000), result)])
    assert "full" in str(caught.value) and "Delete" not in str(caught.value)
    with open_journal(output) as journal:
        assert journal.get(b"first") == result


def test_a_damaged_journal_is_to_be_deleted(tmp_path):
    output = tmp_path / "out.jsonl"
    work_folder(output).mkdir()
    (work_folder(output) / "journal").write_text("no database" * 100)
    with pytest.raises(ValueError, match="Delete this folder"), open_journal(output):
        pass
