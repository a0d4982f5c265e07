"""Case -> results."""
