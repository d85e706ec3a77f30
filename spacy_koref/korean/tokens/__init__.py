"""Text to morphemes, sentences and eojeols."""
