"""The report on one case. `compose.py` lists its sections, each of which is a module."""
