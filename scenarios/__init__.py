"""Worked cases, packaged as data."""
