"""A track record of ratings -> `source` declarations. `run.py` shows the whole way."""
