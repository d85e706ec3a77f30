"""The default parser, whose nodes are anchored on morphemes."""
