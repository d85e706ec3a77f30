"""The ranker's English pairs and cues."""
