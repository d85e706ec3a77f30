"""Made-up training data."""
