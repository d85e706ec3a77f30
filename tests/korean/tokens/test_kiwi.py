import subprocess
import sys

import pytest

# The alarm ends a child that hangs, and its status then fails the test.
FORKS = """
import os, signal, sys, spacy_koref
nlp = spacy_koref.blank()
nlp("서울에 간다.")
if child := os.fork():
    sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
signal.alarm(60)
print(nlp("부산에 간다.")[0])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="no fork")
def test_a_child_that_is_forked_after_a_call_works_and_exits():
    assert subprocess.check_output([sys.executable, "-c", FORKS], encoding="utf8") == "부산\n"
