"""A document -> a file on disk."""
