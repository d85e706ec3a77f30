"""Docs as one self-contained HTML page, in a file or in a notebook."""

from .page import render, view

__all__ = ["render", "view"]
