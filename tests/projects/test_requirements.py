"""A project says at its first step what is missing, and the package declares what it should."""

import configparser
import importlib.metadata
import re
from importlib.resources import files

import pytest
from weasel.util import load_project_config

NEEDS = {
    "projects/korean": ["spacy-transformers", "build"],
    "projects/amr": ["spacy-transformers"],
    "projects/dialogue": ["spacy-transformers"],
    "projects/parsing": ["spacy-transformers"],
    "projects/transformer_coref": ["spacy-transformers"],
    "benchmarks": ["matplotlib", "spacy-transformers"],
}


@pytest.fixture(scope="module")
def setup(repository):
    parser = configparser.ConfigParser()
    parser.read(repository / "setup.cfg", encoding="utf8")
    return parser


def names(requirements):
    return set(re.findall(r"(?m)^[\w-]+", requirements))


@pytest.fixture
def first_step(repository, run_line, monkeypatch):
    def first_step(folder, installed, **variables):
        overrides = {f"vars.{name}": value for name, value in variables.items()}
        project = load_project_config(repository / folder, overrides=overrides)
        scripts = {command["name"]: command["script"] for command in project["commands"]}
        (line,) = scripts[project["workflows"]["all"][0]]
        assert "check.py" in line
        with monkeypatch.context() as patch:
            patch.chdir(repository / folder)
            patch.setattr(importlib.metadata, "distributions", lambda name: {name} & installed)
            run_line(line)

    return first_step


@pytest.mark.parametrize(("folder", "needs"), NEEDS.items())
def test_what_is_missing_is_named_and_one_extra_has_it(first_step, setup, folder, needs):
    with pytest.raises(SystemExit, match=rf"needs {' and '.join(needs)}\..*\[projects\]"):
        first_step(folder, set())
    first_step(folder, names(setup["options.extras_require"]["projects"]))


def test_build_is_needed_only_to_build(first_step):
    with pytest.raises(SystemExit, match="needs build"):
        first_step("projects/korean", {"spacy-transformers"})
    first_step("projects/korean", {"spacy-transformers"}, build="none")


def test_the_smatch_library_is_only_the_tests_oracle(setup):
    assert "smatch" not in names(setup["options"]["install_requires"])
    assert "smatch" in names(setup["options.extras_require"]["dev"])


def test_kiwis_notice_and_licence_go_with_the_weights():
    kiwi = files("spacy_koref") / "pretrained/kiwi"
    assert "NOTICE of Kiwi" in (kiwi / "NOTICE").read_text(encoding="utf8")
    assert "Apache License" in (kiwi / "LICENSE.txt").read_text(encoding="utf8")
