"""Importing this module registers every factory and function."""

make_ner = None
