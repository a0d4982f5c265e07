"""Sums products of tables in any arithmetic."""
