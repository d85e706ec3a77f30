import json
import runpy
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def released():
    return HERE / "0.1.0"


@pytest.fixture(scope="session")
def expected(released):
    return json.loads((released / "expected.json").read_text(encoding="utf8"))


@pytest.fixture(scope="session")
def snapshot():
    return SimpleNamespace(**runpy.run_path(str(HERE / "snapshot.py")))


@pytest.fixture(scope="session")
def pipelines(released, tmp_path_factory):
    """The folder of the saved pipelines, `ko` and `en`. Tests must not change it."""
    folder = tmp_path_factory.mktemp("released")
    shutil.unpack_archive(released / "pipelines.zip", folder)
    return folder
