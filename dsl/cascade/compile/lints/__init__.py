"""Warnings about a case that is valid, but may not be what its author meant."""
