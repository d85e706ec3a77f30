"""Plain torch layers. Nothing here imports spaCy."""
