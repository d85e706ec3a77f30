"""Dependency parsing between eojeols."""
