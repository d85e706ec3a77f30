"""All that knows English. It reads words alone, and needs no tagger or parser."""
