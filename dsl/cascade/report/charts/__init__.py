"""Figures, as paths and labels."""
