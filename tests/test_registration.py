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


def test_another_languages_pipeline_pays_only_for_our_factories():
    code = """
import spacy, srsly, sys
spacy.blank("en")("Ann left.").to_bytes()
assert "get_all" not in {*vars(srsly.msgpack_encoders), *vars(srsly.msgpack_decoders)}
print(*sys.modules)
"""
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    ours = {name.removeprefix("spacy_koref.") for name in loaded if name.startswith("spacy_koref.")}
    assert ours == {"_moved", "extensions", "factories"}
    assert not {"kiwipiepy", "sklearn", "penman", "scipy.optimize"} & loaded
