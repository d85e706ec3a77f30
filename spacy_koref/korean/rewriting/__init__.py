"""The grammar of putting a name into a sentence."""
