"""All that knows Korean or Kiwi."""
