"""Places in a file, and messages about them, as data."""
