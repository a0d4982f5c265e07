"""The report on a table of cases."""
