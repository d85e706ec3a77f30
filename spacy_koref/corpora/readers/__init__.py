"""The readers that give `spacy train` its examples."""
