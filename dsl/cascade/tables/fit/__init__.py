"""A track record of ratings -> `source` declarations. `fitting.py` shows the whole way."""
