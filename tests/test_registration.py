import importlib
import pkgutil
import subprocess
import sys
from importlib.metadata import distribution

import catalogue

import spacy_koref


def test_all_that_is_registered_has_an_entry_point():
    for module in pkgutil.walk_packages(spacy_koref.__path__, "spacy_koref."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    registered = {
        (f"spacy_{kind}", name)
        for *_, kind, name in catalogue.REGISTRY
        if name.startswith("spacy_koref.") or (name.startswith("koref_") and "factories" in kind)
        if not name.startswith("koref_test_")
    }
    declared = {(point.group, point.name) for point in distribution("spacy_koref").entry_points}
    assert {(group.replace("internal_", ""), name) for group, name in registered} == declared - {
        ("console_scripts", "koref")
    }


def test_another_languages_pipeline_pays_for_nothing_heavy():
    code = "import spacy, sys; spacy.blank('en'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True
    ).stdout.split()
    assert "spacy_koref.coref.component" in loaded
    assert not {"kiwipiepy", "sklearn", "penman", "scipy.optimize"} & set(loaded)
