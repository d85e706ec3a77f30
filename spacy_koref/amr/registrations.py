"""Importing this module registers the AMR factory, architectures and scorer."""

from .anchored.model import build_anchored_amr
from .component import make_amr
from .scoring import make_smatch_scorer

__all__ = ["build_anchored_amr", "make_amr", "make_smatch_scorer"]
