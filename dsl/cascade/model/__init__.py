"""Statements -> a checked, immutable Case."""
