"""One document -> HTML or LaTeX."""
