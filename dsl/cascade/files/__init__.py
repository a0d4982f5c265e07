"""The disk, which the core never touches."""
