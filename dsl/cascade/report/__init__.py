"""Results -> one document -> HTML or LaTeX."""
