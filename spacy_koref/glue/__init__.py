"""What joins torch modules to thinc, and thinc models to spaCy."""
