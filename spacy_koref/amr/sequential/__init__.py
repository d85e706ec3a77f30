"""The parsers that generate one node after another, with no aligner."""
