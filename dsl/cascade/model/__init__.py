"""A case as data: its variables, its inputs and their distributions."""
