"""From a Doc to token vectors."""
