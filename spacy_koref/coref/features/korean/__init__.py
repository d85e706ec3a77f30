"""The ranker's Korean pairs, rules and cues."""
