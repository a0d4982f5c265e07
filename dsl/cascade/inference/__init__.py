"""The compiled case, and what it answers. `compiled.py` is the way in."""
