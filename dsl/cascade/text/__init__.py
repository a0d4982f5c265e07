"""Numbers and lists in words, for messages and reports alike."""
