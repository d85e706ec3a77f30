"""Abstract Meaning Representation: a graph for each sentence. See docs/amr.md."""
