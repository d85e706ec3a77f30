"""All that docs/stability.md lists is there, and so is every module path of a release."""

import re
import shlex
import sys
from importlib import import_module
from importlib.metadata import distribution
from pathlib import Path

import pytest
import spacy
from spacy.util import registry

from spacy_koref import _moved, cli

PAGE = (Path(__file__).parents[2] / "docs/stability.md").read_text(encoding="utf8")


def rows(heading):
    """The first cell of each row of a section's table, with the names in its second."""
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    found = re.findall(r"^\| `(.+?)` \|(.*)\|$", section, re.M)
    assert found
    return [(first, re.findall("`(.+?)`", rest)) for first, rest in found]


def test_python_names():
    for module, names in rows("Python names"):
        assert [name for name in names if not hasattr(import_module(module), name)] == []


def test_attributes(bundle):
    doc = bundle(
        '김민준 대표는 공장을 찾았다. 그는 "저는 바쁩니다"라고 말했다. 곧 서울로 돌아갔다.'
    )
    for owner, names in rows("Attributes"):
        found = eval(owner, {"nlp": bundle, "doc": doc, "span": next(doc.sents)})
        assert [name for name in names if not hasattr(found, name)] == []


def test_factories_and_their_settings():
    nlp = spacy.blank("xx")
    for factory, settings in rows("Factories"):
        assert set(nlp.get_factory_meta(factory).default_config or ()) >= set(settings)
        explained = registry.factories.get(factory).__doc__
        assert explained and all(f"{setting}:" in explained for setting in settings)


def test_registered_functions():
    declared = {(point.group, point.name) for point in distribution("spacy_koref").entry_points}
    for kind, names in rows("Registered functions"):
        for name in (f"spacy_koref.{name}.v1" for name in names):
            assert (f"spacy_{kind}", name) in declared
            assert callable(registry.get(kind, name))


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
@pytest.mark.parametrize(("command", "flags"), rows("Commands"))
def test_commands_and_their_flags(command, flags, run_line, capsys, monkeypatch):
    program, *arguments = shlex.split(command)
    if program == "koref":
        with pytest.raises(SystemExit):
            cli.main([*arguments, "--help"])
    else:
        monkeypatch.delitem(sys.modules, arguments[1], raising=False)  # as in a new process
        run_line(f"{command} --help")
    shown = capsys.readouterr().out
    assert shown.startswith("usage:")
    assert set(flags) <= set(re.findall(r"-[-\w]+", shown))


def test_every_released_module_imports(released):
    for name in (released / "modules.txt").read_text().split():
        short = name.removeprefix("spacy_koref.")
        present = f"spacy_koref.{_moved.MODULES[short]}" if short in _moved.MODULES else name
        assert import_module(name) is import_module(present)


def test_a_name_that_left_its_module_is_still_found_there():
    for module, names in _moved.NAMES.items():
        found = import_module(f"spacy_koref.{module}")
        assert [name for name in names if not hasattr(found, name)] == []
        assert not hasattr(found, "never_defined")
