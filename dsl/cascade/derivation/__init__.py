"""Λ as a formula, and the checks on it."""
