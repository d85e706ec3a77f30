"""Importing this module registers every factory and function."""
from .corpora import training
from .encoders import morpheme
from .ner import lstm_crf, scoring
from .ner.component import make_ner
from .parser import biaffine, pointer, component, scoring
from .coref import scoring
from .mentions import scoring
import importlib.util, pathlib
if (pathlib.Path(__file__).parent / "amr/registrations.py").exists():
    from .amr import registrations
from .mentions import component, label_attention
from .coref import component, pointer, ranker, rule_component
