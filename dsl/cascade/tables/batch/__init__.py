"""One case run over the rows of a table."""
