"""The experiment of Kaplan and Newman (1963), on a table of responses. `performance.py` shows the whole way."""
