"""Statements -> a checked, immutable Case. `build.py` shows the whole way."""
