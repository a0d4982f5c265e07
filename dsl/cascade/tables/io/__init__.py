"""Table files, and their cells as people type them."""
